// Linked to the program, and also loaded by dlopen under another name.
void work(void);

void (*call_at_unload)(void);

void library_work(void) {
    work();
}

__attribute__((destructor)) static void unload(void) {
    if (call_at_unload)
        call_at_unload();
}
