// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y, xo, xi, t, to, ti;
Func negative;
negative(x, y) = 255 - photo(x, y);

// Schedule
negative.split(x, xo, xi, 4);
