// args: kernel=sierra2 bits=2 --extents estimate
// Print path for a four-ink head: separation, ink limit, halftoning, bit packing.
// Black and cyan are error-diffused; the lighter inks get screens.

#include "Halide.h"

#include <cstdint>
#include <random>

using namespace Halide;
using namespace Halide::ConciseCasts;

namespace print_path {

enum Ink : uint8_t { kCyan, kMagenta, kYellow, kBlack, kInkCount };

struct Tap {
	int dx, dy, weight;
};

// Kernels are drawn as text: '*' is the current pixel, '.' is nothing.
static const std::map<std::string, const char *> kDrawings = {
	{"classic", R"(
		. * 7
		3 5 1)"},
	{"sierra2", R"(
		. . * 4 3
		1 2 3 2 1)"},
	{"wide", R"(
		. . * 7 5
		3 5 7 5 3
		1 3 5 3 1)"},
};

static int parse_kernel(const char *text, std::vector<Tap> &taps)
{
	int col = 0, row = -1, origin = 0, total = 0;

	for (; *text != '\0'; text++) {
		switch (*text) {
		case '\n':
			row++;
			col = 0;
			continue;
		case ' ':
		case '\t':
			continue;
		case '*':
			origin = col;
			break;
		default:
			if (isdigit(*text)) {
				taps.push_back(Tap{col - origin, row, *text - '0'});
				total += taps.back().weight;
			}
		}
		col++;
	}
	return total;
}

// The recursive dispersed-dot matrix, from the bits of the coordinates.
template<unsigned Order>
Expr dispersed(Expr x, Expr y)
{
	Expr digit = ((x ^ y) & 1) * 2 + (y & 1);
	return (digit << (2 * (Order - 1))) + dispersed<Order - 1>(x >> 1, y >> 1);
}

template<>
Expr dispersed<0>(Expr, Expr)
{
	return 0;
}

// Every threshold once, in a repeatable random order.
static Buffer<uint8_t> shuffled_screen(uint32_t seed)
{
	Buffer<uint8_t> screen(16, 16, "screen");
	uint8_t *cells = screen.data();
	std::minstd_rand rng(seed);

	for (int i = 0; i < 256; i++) {
		int j = rng() % (i + 1);
		cells[i] = j == i ? 0 : cells[j];
		cells[j] = i;
	}
	return screen;
}

class Halftone : public Generator<Halftone> {
public:
	GeneratorParam<std::string> kernel{"kernel", "classic"};
	GeneratorParam<uint8_t> bits{"bits", 1, 1, 4};
	GeneratorParam<uint32_t> seed{"seed", 0xC0FFEEu};

	Input<Buffer<uint8_t, 3>> page{"page"};
	Input<int> ink_limit{"ink_limit", 280, 100, 400};	// percent
	Input<uint8_t> black_start{"black_start", 40};

	Output<Buffer<uint8_t, 3>> nozzles{"nozzles"};		// (byte, row, ink)
	Output<Buffer<uint64_t, 1>> drops{"drops"};		// per ink, for the level gauge

	void generate()
	{
		const int depth = bits, top = (1 << depth) - 1, per_byte = 8 / depth;
		const Expr w = page.width(), h = page.height();

		// Separation with grey replacement.
		Func paper = BoundaryConditions::constant_exterior(page, 255);
		Expr amount[kInkCount];
		for (int i = kCyan; i <= kYellow; i++)
			amount[i] = ~paper(x, y, i);
		amount[kBlack] = saturating_sub(min(amount[kCyan], amount[kMagenta], amount[kYellow]), black_start);

		Expr load = i32(amount[kBlack]);
		for (int i = kCyan; i <= kYellow; i++) {
			amount[i] -= amount[kBlack] / 2;
			load += amount[i];
		}
		Expr allowed = ink_limit * 255 / 100;
		contone(x, y, ink) = u8(mux(ink, {amount[0], amount[1], amount[2], amount[3]}) * allowed / max(load, allowed));

		// Error diffusion, serpentine, as a gather: {level, error}.
		std::vector<Tap> taps;
		const int total = parse_kernel(kDrawings.at(kernel), taps);

		RDom r(0, w, 0, h, "r");
		auto direction = [](Expr row) { return 1 - 2 * (row & 1); };
		Expr px = select(r.y % 2 == 0, r.x, w - 1 - r.x);

		diffused(x, y, pair) = {u8(0), i16(0)};
		Expr carried = 0;
		for (const Tap &t : taps)
			carried += t.weight * i32(diffused(px - t.dx * direction(r.y - t.dy), r.y - t.dy, pair)[1]);
		Expr wanted = contone(px, r.y, pair * (int)kBlack) + (carried + total / 2) / total;
		Expr level = clamp((wanted * top + 127) / 255, 0, top);
		diffused(px, r.y, pair) = {u8(level), i16(wanted - level * 255 / top)};

		// Screens.
		Buffer<uint8_t> noise = shuffled_screen(seed);
		auto screened = [&](Ink which, Expr threshold) {
			return u8((i32(contone(x, y, (int)which)) * top + min(threshold, 254)) / 255);
		};
		dots(x, y, ink) = select(ink == (int)kMagenta, screened(kMagenta, dispersed<4>(x, y)),
					 ink == (int)kYellow, screened(kYellow, noise(x % 16, y % 16)),
					 diffused(x, y, ink / (int)kBlack)[0]);

		// The head wants the leftmost dot in the top bits.
		Expr byte = u8(0);
		for (int i = 0; i < per_byte; i++)
			byte = byte | (dots(x * per_byte + i, y, ink) << (8 - depth * (i + 1)));
		nozzles(x, y, ink) = byte;

		drops(ink) = sum(u64(dots(r.x, r.y, ink)));

		page.set_estimates({{0, 128}, {0, 40}, {0, 3}});
		nozzles.set_estimates({{0, 128 / per_byte}, {0, 40}, {0, (int)kInkCount}});
		drops.set_estimates({{0, (int)kInkCount}});
	}

	void schedule()
	{
		const int vec = natural_vector_size<uint16_t>();

		contone.compute_root().bound(ink, 0, (int)kInkCount).reorder(ink, x, y).unroll(ink).vectorize(x, vec).parallel(y, 8);
		diffused.compute_root().vectorize(x, vec).update().parallel(pair);
		dots.compute_root().bound(ink, 0, (int)kInkCount).unroll(ink).vectorize(x, vec);
		nozzles.vectorize(x, 16).parallel(ink);
		drops.parallel(ink);
	}

private:
	Var x{"x"}, y{"y"}, ink{"ink"}, pair{"pair"};
	Func contone{"contone"}, diffused{"diffused"}, dots{"dots"};
};

} // namespace print_path

HALIDE_REGISTER_GENERATOR(print_path::Halftone, halftone)
