// The functions of complex numbers, the special functions of <cmath>, and the Mersenne twister's step.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>

namespace lw::front {
namespace {

template <typename Real>
Value of_complex(const Call& c) {
    using Z = std::complex<Real>;
    static constexpr std::pair<std::string_view, Z (*)(Z, Z)> functions[] = {
        {"/", [](Z a, Z b) { return a / b; }},
        {"pow", [](Z a, Z b) { return std::pow(a, b); }},
        {"real_pow", [](Z a, Z b) { return std::pow(a, b.real()); }},
        {"sqrt", [](Z a, Z) { return std::sqrt(a); }},
        {"exp", [](Z a, Z) { return std::exp(a); }},
        {"log", [](Z a, Z) { return std::log(a); }},
        {"log10", [](Z a, Z) { return std::log10(a); }},
        {"sin", [](Z a, Z) { return std::sin(a); }},
        {"cos", [](Z a, Z) { return std::cos(a); }},
        {"tan", [](Z a, Z) { return std::tan(a); }},
        {"sinh", [](Z a, Z) { return std::sinh(a); }},
        {"cosh", [](Z a, Z) { return std::cosh(a); }},
        {"tanh", [](Z a, Z) { return std::tanh(a); }},
        {"asin", [](Z a, Z) { return std::asin(a); }},
        {"acos", [](Z a, Z) { return std::acos(a); }},
        {"atan", [](Z a, Z) { return std::atan(a); }},
        {"asinh", [](Z a, Z) { return std::asinh(a); }},
        {"acosh", [](Z a, Z) { return std::acosh(a); }},
        {"atanh", [](Z a, Z) { return std::atanh(a); }},
    };
    const auto argument = [&](size_t i) { return Z(static_cast<Real>(c.real(i)), static_cast<Real>(c.real(i + 1))); };
    const Type type = Type::floating(sizeof(Real) * 8);
    for (const auto& [name, function] : functions) {
        if (name == c.text(0)) {
            const Z z = function(argument(1), argument(3));
            return give_parts(
                c, {c.give(Scalar::from_double(type, z.real())), c.give(Scalar::from_double(type, z.imag()))});
        }
    }
    throw unsupported(c.span, fmt::format("'{}' of a complex number", c.text(0)));
}

template <double (*function)(double, double)>
Value special_function(Call& c) {
    // The work grows with the order.
    c.interpreter.spend(c.span, static_cast<int64_t>(std::fmin(std::fabs(c.real(0)), INT32_MAX)));
    const bool is_single = c.args[1]->number.type == Type::floating(32) &&
                           (c.args[0]->number.type == Type::floating(32) || c.entry.parameters.starts_with("(uint"));
    try {
        return c.give(Scalar::from_double(Type::floating(is_single ? 32 : 64), function(c.real(0), c.real(1))));
    } catch (const std::domain_error&) {
        throw Rejection(c.span, "'std::{}' is not defined for {} and {}", c.entry.name, c.real(0), c.real(1));
    } catch (const std::runtime_error&) {
        throw Rejection(c.span, "'std::{}' cannot be computed for {} and {}", c.entry.name, c.real(0), c.real(1));
    }
}

template <double (*function)(unsigned, double)>
double of_degree(double degree, double x) {
    return function(static_cast<unsigned>(degree), x);
}

/// Renews one word of the state, and gives it tempered.
template <typename Engine>
Value twist_word(const Call& c) {
    const auto word_at = [&](size_t ahead) {
        const size_t index = (static_cast<size_t>(c.integer(1)) + ahead) % Engine::state_size;
        return c.interpreter.element(c.args[0], static_cast<int64_t>(index), c.span);
    };
    const auto bits_at = [&](size_t ahead) { return static_cast<uint64_t>(word_at(ahead)->number.payload); };
    constexpr uint64_t low = (uint64_t{1} << Engine::mask_bits) - 1;
    uint64_t word = (bits_at(0) & ~low) | (bits_at(1) & low);
    word = bits_at(Engine::shift_size) ^ (word >> 1) ^ (word % 2 * Engine::xor_mask);
    word_at(0)->number.payload = static_cast<int64_t>(word);
    word ^= (word >> Engine::tempering_u) & Engine::tempering_d;
    word ^= (word << Engine::tempering_s) & Engine::tempering_b;
    word ^= (word << Engine::tempering_t) & Engine::tempering_c;
    return c.give_size(word ^ (word >> Engine::tempering_l));
}

constexpr ApiEntry special_rows[] = {
    {"std", "__twist", "(any words, size_t drawn)", "",
     [](Call& c) {
         return c.args[0]->parts.size() == std::mt19937::state_size ? twist_word<std::mt19937>(c)
                                                                    : twist_word<std::mt19937_64>(c);
     }},
    {"std", "__of_complex", "(string name, number a, number b, number c, number d)", "",
     [](Call& c) { return c.args[1]->number.type.bits == 32 ? of_complex<float>(c) : of_complex<double>(c); }},
    {"std", "cyl_bessel_i", "(number order, number x)", "", special_function<std::cyl_bessel_i<double, double>>},
    {"std", "cyl_bessel_j", "(number order, number x)", "", special_function<std::cyl_bessel_j<double, double>>},
    {"std", "cyl_bessel_k", "(number order, number x)", "", special_function<std::cyl_bessel_k<double, double>>},
    {"std", "cyl_neumann", "(number order, number x)", "", special_function<std::cyl_neumann<double, double>>},
    {"std", "legendre", "(uint32_t degree, number x)", "", special_function<of_degree<std::legendre<double>>>},
    {"std", "hermite", "(uint32_t degree, number x)", "", special_function<of_degree<std::hermite<double>>>},
    {"std", "laguerre", "(uint32_t degree, number x)", "", special_function<of_degree<std::laguerre<double>>>},
    {"std", "sph_bessel", "(uint32_t degree, number x)", "", special_function<of_degree<std::sph_bessel<double>>>},
};

} // namespace

ApiRows special_api() {
    return special_rows;
}

} // namespace lw::front
