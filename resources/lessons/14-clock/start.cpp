// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y, xo, yo, xi, yi;
Func wide, blur_x, blur_y;
wide(x, y) = cast<uint16_t>(photo(x, y));
blur_x(x, y) = (wide(x, y) + wide(x + 1, y)
                + wide(x + 2, y)) / 3;
Expr sum = blur_x(x, y) + blur_x(x, y + 1)
           + blur_x(x, y + 2);
blur_y(x, y) = cast<uint8_t>(sum / 3);

// Schedule
blur_x.compute_root();
