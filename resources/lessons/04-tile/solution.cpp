// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y, xo, yo, xi, yi;
Func turned;
turned(x, y) = photo(y, x);

// Schedule
turned.tile(x, y, xo, yo, xi, yi, 4, 4);
