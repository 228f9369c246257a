if (value > 100)
    sink = 100; // missed: clang
sink = 7;       // ran: clang
