// Algorithm
Var x, y, xo, xi;
Func ramp, doubled;
ramp(x, y) = x + 10 * y;
doubled(x, y) = 2 * ramp(x, y);

// Schedule
ramp.compute_root();
