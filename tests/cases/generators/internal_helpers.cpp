// The helpers of Halide::Internal that generators borrow, and types that host code only asks about.
#include "Halide.h"

using namespace Halide;
using Internal::Function;

static void require_aligned(Internal::Dimension d, int n) {
    d.set_min(0).set_extent(d.extent() / n * n);
}

static int constant_or(const Expr &e, int otherwise) {
    if (auto value = Internal::as_const_int(Internal::simplify(e))) {
        return (int)*value;
    }
    return otherwise;
}

class InternalHelpers : public Generator<InternalHelpers> {
public:
    Input<Buffer<int16_t, 2>> input{"input"};
    Input<int> n{"n", 5};
    Output<Buffer<int32_t, 2>> output{"output"};
    Output<Buffer<int32_t, 1>> facts{"facts"};

    void generate() {
        Var x, y, z("z");
        Func a("a"), b("b"), c(Internal::unique_name("a"));
        RDom r(0, 3, "r");
        a(x, y) = cast<int>(rounding_shift_right(input(x, y), 4));
        b(x, y) = 0;
        b(x, y) += a(x, y) * r;
        Expr e = x * 2 + z * n;
        std::map<std::string, Expr> swap{{x.name(), y}, {"z", x}};
        c(x, y) = Internal::substitute("z", y + 1, e) + 10 * Internal::substitute(swap, e) +
                  100 * Internal::substitute(z * n, Expr(7), e) + Internal::promise_clamped(x, 0, 1000);
        output(x, y) = b(x, y) + c(x, y);

        int updated = 0;
        for (const auto &[name, function] : Internal::find_transitive_calls(b.function())) {
            updated += function.has_update_definition();
            if (function.same_as(a.function())) {
                Func(function).compute_root().vectorize(Var(function.args()[0]), 4);
            }
        }
        Var innermost(b.get_schedule().dims()[0].var);
        RVar r$x(b.update(0).get_schedule().rvars()[0].var);
        b.compute_root().unroll(innermost, 2).update().unroll(r$x);

        std::optional<double> half = Internal::as_const_float(Expr(0.5f));
        const Type others[] = {Handle(), Float(16), BFloat(16), Int(16, 8), Bool(4)};
        std::vector<Expr> all = {constant_or(Expr(6) * 7 + x - x, -1),
                                 constant_or(n, -1),
                                 (int)(*half * 10),
                                 (int)Internal::as_const_uint(Expr(3)).has_value(),
                                 Internal::is_const_power_of_two_integer(Expr(64)).value_or(-1),
                                 Internal::is_const_power_of_two_integer(Expr(12)).value_or(-1),
                                 (int)Internal::can_prove(x + 1 > x),
                                 (int)Internal::can_prove(x > n),
                                 (int)Internal::can_prove(max(x, 3) >= 2),
                                 (int)Internal::can_prove((x * 8) % 4 == 0),
                                 (int)Internal::equal(x + y, x + y),
                                 (int)Internal::equal(x + y, y + x),
                                 (int)Internal::expr_uses_var(e, "z"),
                                 (int)Internal::expr_uses_var(e, y.name()),
                                 updated,
                                 (int)Internal::find_direct_calls(Func(output).function()).size(),
                                 (int)(type_of<const char **>() == Handle()),
                                 (int)(input.type() == Float(16)),
                                 (int)(Int(16, 8).element_of() == input.type()),
                                 (int)(Float(16).widen() == Float(32))};
        for (Type t : others) {
            all.push_back(t.bits() * 1000 + t.lanes() * 100 + t.code() * 10 + t.is_float());
        }
        facts(z) = mux(z, all);

        require_aligned(output.dim(0), 4);
        input.set_estimates({{0, 12}, {0, 5}});
        output.set_estimates({{0, 12}, {0, 5}});
        facts.set_estimates({{0, (int)all.size()}});
    }
};

HALIDE_REGISTER_GENERATOR(InternalHelpers, internal_helpers)
