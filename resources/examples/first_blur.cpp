// A sketch is the body of a Halide program on its own.
// Edit it: the loops, the picture and the times follow.
ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func wide("wide"), blur_x("blur_x"), blur_y("blur_y");

// The algorithm says what is computed.
Func edged = BoundaryConditions::repeat_edge(input);
wide(x, y) = cast<uint16_t>(edged(x, y));
blur_x(x, y) = wide(x - 1, y) + wide(x, y) + wide(x + 1, y);
Expr total = blur_x(x, y - 1) + blur_x(x, y) + blur_x(x, y + 1);
blur_y(x, y) = cast<uint8_t>(total / 9);

// The schedule says in which order, and where it is kept.
if (get_jit_target_from_environment().has_gpu_feature()) {
    // Choose Vulkan in the Target box to run this branch.
    blur_y.gpu_tile(x, y, xo, yo, xi, yi, 16, 14);
    blur_x.compute_at(blur_y, xo).gpu_threads(x, y);
} else {
    blur_y.split(y, yo, yi, 32).parallel(yo).vectorize(x, 16);
    blur_x.compute_at(blur_y, yo).vectorize(x, 16);

    // Try these in place of the line above:
    // blur_x.compute_root();
    // blur_x.store_at(blur_y, yo).compute_at(blur_y, yi).vectorize(x, 16);
}

blur_y.realize({1920, 1080});
