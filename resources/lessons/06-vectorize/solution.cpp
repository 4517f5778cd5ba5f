// Algorithm
ImageParam a(UInt(8), 2), b(UInt(8), 2);
Var x, y;
Func lighter;
lighter(x, y) = max(a(x, y), b(x, y));

// Schedule
lighter.vectorize(x, 8);
