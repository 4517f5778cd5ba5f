// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y, xo, yo, xi, yi;
Func turned;
turned(x, y) = photo(y, x);

// Schedule
