// A sketch without an input picture: the waves of a ring of sources, added up by a reduction.
// Drag the sliders in the Inputs pane: a scalar is a run-time argument, so nothing is compiled.
Param<float> wavelength("wavelength", 24.0f, 6.0f, 96.0f);
Param<float> radius("radius", 200.0f, 0.0f, 400.0f);
const int sources = 5;
const int width = 1024, height = 768;
const float turn = 6.2831853f;

Var x("x"), y("y"), i("i"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func source_x("source_x"), source_y("source_y");
Func waves("waves"), pond("pond");

source_x(i) = width / 2 + radius * sin(i * turn / sources);
source_y(i) = height / 2 - radius * cos(i * turn / sources);

// A parabola in each half period stands in for a sine.
RDom r(0, sources, "r");
Expr dx = x - source_x(r), dy = y - source_y(r);
Expr phase = 2 * fract(sqrt(dx * dx + dy * dy) / wavelength) - 1;
waves(x, y) = 0.0f;
waves(x, y) += 4 * phase * (1 - abs(phase));
pond(x, y) = waves(x, y) / sources;

source_x.compute_root();
source_y.compute_root();
if (get_jit_target_from_environment().has_gpu_feature()) {
    // The CPU places the sources, and each thread adds up one pixel.
    pond.gpu_tile(x, y, xo, yo, xi, yi, 16, 16);
    waves.compute_at(pond, xi);
} else {
    // The sum for one vector of pixels stays in a register.
    pond.split(x, xo, xi, 8).vectorize(xi).parallel(y);
    waves.compute_at(pond, xo).vectorize(x);
    waves.update().vectorize(x);
}

pond.realize({width, height});
