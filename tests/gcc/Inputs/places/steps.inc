x += 2; // RAN 1
if (x > 100)
    x = 0; // MISSED
