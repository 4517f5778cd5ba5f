// Algorithm
ImageParam a(UInt(8), 2), b(UInt(8), 2);
Var x, y;
Func turned;
turned(x, y) = a(y, x) + b(y, x);

// Schedule
turned.reorder(x, y);
