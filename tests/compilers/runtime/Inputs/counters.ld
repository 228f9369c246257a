SECTIONS {
    .probes : {
        probes_begin = .;
        KEEP(*(probe_counters))
        probes_end = .;
    }
} INSERT AFTER .data;
