// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y;
Func wide, blur_x, blur_y;
wide(x, y) = cast<uint16_t>(photo(x, y));
blur_x(x, y) = (wide(x, y) + wide(x + 1, y)
                + wide(x + 2, y)) / 3;
blur_y(x, y) = (blur_x(x, y) + blur_x(x, y + 1)
                + blur_x(x, y + 2)) / 3;

// Schedule
