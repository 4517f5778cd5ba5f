// Vectors are computed in narrower lanes, and with other instructions, than were written. The interpreter does neither.

#include "engine/backend/llvm/processors.h"
#include "tests/property/making/dice.h"
#include "tests/unit/backend/harness.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace lw::test {
namespace {

/// An expression as source. No value of it is further from zero than two to the power of `magnitude`.
struct Term {
    std::string text;
    int magnitude = 0;
};

std::string concise_name(Type type) {
    return fmt::format("{}{}", type.is_int() ? 'i' : 'u', type.bits);
}

/// Writes integer arithmetic that may wrap wherever Halide defines that, and nowhere else.
class RandomArithmetic {
public:
    explicit RandomArithmetic(uint32_t seed) : dice_(seed) {}

    std::string document() {
        std::vector<std::string> values;
        for (int i = 0; i < 6; ++i) {
            const Type computed = any_type(64);
            const Term whole = term(computed, dice_.between(1, 3));
            values.push_back(converted(any_type(32), whole).text);
            values.push_back(near_idiom());
        }
        return fmt::format(R"(using namespace Halide::ConciseCasts;
                              ImageParam in_u8(UInt(8), 1), in_u16(UInt(16), 1), in_u32(UInt(32), 1);
                              ImageParam in_i8(Int(8), 1), in_i16(Int(16), 1), in_i32(Int(32), 1);
                              Var x; Func out;
                              out(x) = {{{}}};
                              out.vectorize(x, {}, TailStrategy::RoundUp).realize({{64}});)",
                           fmt::join(values, ",\n"), dice_.fill("[8|16|32]"));
    }

private:
    Type any_type(int most_bits) {
        return of_either_sign(std::min(dice_.one_of<int>({8, 8, 16, 16, 16, 32, 32, 32, 64}), most_bits));
    }

    Type of_either_sign(int bits) { return dice_.percent(50) ? Type::signed_int(bits) : Type::unsigned_int(bits); }

    /// What a processor has one instruction for, but often with a wrong sign, shift or clamp.
    std::string near_idiom() {
        const Type narrow = of_either_sign(dice_.one_of<int>({8, 16}));
        const Type wide = of_either_sign(2 * narrow.bits);
        const auto operand = [&](const char* where) {
            const Type stored = dice_.percent(85) ? narrow : of_either_sign(narrow.bits);
            // The product of two unsigned words would overflow an int32.
            const bool is_halved = wide == Type::index() && stored.is_uint();
            return fmt::format("{}(in_{}({}){})", concise_name(wide), concise_name(stored), where,
                               is_halved ? " / 2" : "");
        };
        const std::string a = operand("x");
        const std::string b = operand("x + 1");
        const std::string form = dice_.fill(dice_.one_of<std::string>(
            {"[{a} + {b}|{a} - {b}]", "({a} + {b}[| + 1]) >> 1", "({a} * {b} + {quarter}) >> ({bits} - 1)",
             "({a} * {b}) >> ({bits} + [-1..1])"}));
        std::string text = fmt::format(fmt::runtime(form), fmt::arg("a", a), fmt::arg("b", b),
                                       fmt::arg("bits", narrow.bits), fmt::arg("quarter", 1 << (narrow.bits - 2)));
        if (dice_.percent(60)) {
            text = fmt::format("min({}, {})", text, Scalar::highest(narrow).payload);
        }
        if (wide.is_int() && dice_.percent(60)) {
            text = fmt::format("max({}, {})", text, Scalar::lowest(narrow).payload);
        }
        return fmt::format("{}({})", concise_name(dice_.percent(70) ? narrow : wide), text);
    }

    static int magnitude_of(Type type) { return type.is_int() ? type.bits - 1 : type.bits; }

    Term converted(Type type, const Term& value) {
        // A negative value becomes a large one.
        return {fmt::format("{}{}({})", concise_name(type), dice_.fill("[||_sat]"), value.text),
                type.is_int() ? std::min(value.magnitude, magnitude_of(type)) : magnitude_of(type)};
    }

    Term input(Type type) {
        const Type stored = any_type(std::clamp(type.bits / dice_.one_of<int>({1, 2, 2, 2}), 8, 32));
        const std::string where = dice_.fill("[x|x|x + 1|x + 2|x + 3|5]");
        return {fmt::format("{}(in_{}({}))", concise_name(type), concise_name(stored), where),
                std::min(magnitude_of(stored), magnitude_of(type))};
    }

    /// Near a power of two, as the ends of types and the halves of rounding are.
    Term constant(Type type) {
        const int magnitude = std::min(dice_.one_of<int>({1, 2, 3, 7, 8, 14, 15, 16}), magnitude_of(type) - 1);
        const int number = (1 << magnitude) - dice_.between(0, 1);
        const bool is_negative = type.is_int() && dice_.percent(25);
        return {fmt::format("{}({})", concise_name(type), is_negative ? -number : number), magnitude};
    }

    Term term(Type type, int depth) {
        if (depth == 0) {
            return input(type);
        }
        if (dice_.percent(15)) {
            return converted(type, term(any_type(64), depth));
        }
        const Term a = term(type, depth - 1);
        const Term b = dice_.percent(30) ? constant(type) : term(type, dice_.between(0, depth - 1));
        const Term result = dice_.percent(35) ? product(type, a, b) : other_operation(type, a, b);
        const bool may_overflow = result.magnitude >= magnitude_of(type);
        if (may_overflow && type.is_int() && type.bits >= 32) {
            return {fmt::format("saturating_add({}, {})", a.text, b.text), magnitude_of(type)};
        }
        return {result.text, std::min(result.magnitude, magnitude_of(type))};
    }

    int any_shift(Type type) {
        return dice_.percent(50) ? type.bits / 2 - dice_.between(0, 1) : dice_.between(1, std::min(type.bits - 2, 30));
    }

    Term product(Type type, const Term& a, const Term& b) {
        const int shift = any_shift(type);
        const std::string whole = fmt::format("{} * {}", a.text, b.text);
        const std::string half = fmt::format("{}({})", concise_name(type), 1 << std::min(shift - 1, 30));
        const std::vector<std::string> forms{fmt::format("({})", whole), fmt::format("(({}) >> {})", whole, shift),
                                             fmt::format("(({} + {}) >> {})", whole, half, shift)};
        return {dice_.one_of(forms), std::max(a.magnitude + b.magnitude, shift) + 1};
    }

    Term other_operation(Type type, const Term& a, const Term& b) {
        static const std::vector<std::string> forms{"({a} + {b})",
                                                    "({a} - {b})",
                                                    "(({a} + {b}) >> 1)",
                                                    "(({a} + {b} + 1) / 2)",
                                                    "({a} - {b} + {a})",
                                                    "({a} & {b})",
                                                    "({a} | {b})",
                                                    "({a} ^ {b})",
                                                    "({a} >> {shift})",
                                                    "({a} << 2)",
                                                    "({a} / {divisor})",
                                                    "({a} % {divisor})",
                                                    "min({a}, {b})",
                                                    "max({a}, {b})",
                                                    "select({a} < {b}, {a} + 1, {b})",
                                                    "{type}(abs({a}))",
                                                    "{type}(absd({a}, {b}))",
                                                    "saturating_add({a}, {b})",
                                                    "saturating_sub({a}, {b})",
                                                    "halving_add({a}, {b})",
                                                    "halving_sub({a}, {b})",
                                                    "rounding_halving_add({a}, {b})",
                                                    "rounding_shift_right({a}, {shift})"};
        const std::string form = dice_.one_of(forms);
        const int shift = any_shift(type);
        const int divisor = dice_.between(2, 127);
        return {fmt::format(fmt::runtime(form), fmt::arg("a", a.text), fmt::arg("b", b.text), fmt::arg("shift", shift),
                            fmt::arg("divisor", divisor), fmt::arg("type", concise_name(type))),
                std::max({a.magnitude, b.magnitude, 7}) + 2};
    }

    property::Dice dice_;
};

/// Noise alone would never bring the lowest value of a type to meet the lowest.
void add_extremes(const Buffer& buffer, property::Dice& dice) {
    const Type type = buffer.type();
    const std::vector<Scalar> extremes{Scalar::lowest(type), Scalar::highest(type), Scalar::from_int(type, -1),
                                       Scalar::from_int(type, 0), Scalar::from_int(type, 1)};
    for (int64_t i = 0; i < element_count(buffer) / 2; ++i) {
        set_element(buffer, i, dice.one_of(extremes));
    }
}

TEST(RandomArithmetic, VectorsOfIntegersGiveTheInterpretersValues) {
    Target plain = host_target();
    plain.features.clear();
    std::vector<Target> targets{host_target(), plain, *parse_target("x86-64-linux-avx2").target};
    std::erase_if(targets, [](const Target& target) { return why_cannot_run(target).has_value(); });
    const char* more = std::getenv("LOOPWRIGHT_ROUNDS");
    for (uint32_t seed = 0; seed < (more ? std::stoul(more) : 150); ++seed) {
        const std::string text = RandomArithmetic(seed).document();
        SCOPED_TRACE(text);
        Document document(text);
        const Arguments arguments = document.arguments({{0, 512}}, {{0, 520}});
        property::Dice dice(seed);
        for (const BufferInput& input : document.pipeline().buffer_inputs) {
            add_extremes(arguments.buffers.at(input.buffer), dice);
        }
        const Target& target = targets[seed % targets.size()];
        ASSERT_EQ(disagreement(document.pipeline(), document.lowered(), arguments, target), "")
            << "seed " << seed << " on " << to_string(target);
    }
}

} // namespace
} // namespace lw::test
