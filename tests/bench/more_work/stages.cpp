// A chain of small blurs, each with a buffer and a parallel loop of its own.
const int amount = 20;
ImageParam input(Float(32), 2, "input");
Var x("x"), y("y");
Func previous = input;
for (int i = 0; i < amount; i++) {
    Func step("step_" + std::to_string(i));
    step(x, y) = (previous(x, y) + previous(x + 1, y) + previous(x + 2, y)) / 3;
    step.compute_root().vectorize(x, 16).parallel(y, 16);
    previous = step;
}
previous.realize({2048, 256});
