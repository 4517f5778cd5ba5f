// Algorithm
ImageParam a(UInt(8), 2), b(UInt(8), 2);
Var x, y;
Func stripes;
stripes(x, y) = select(x % 3 == 0, a(x, y), b(x, y));

// Schedule
stripes.bound(x, 0, 12);
