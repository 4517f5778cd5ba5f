// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y;
Func picture;
picture(x, y) = photo(x, y) / 2;

// Schedule
