action:
    if (x > 100) // RAN 1
        x = 0; // MISSED
