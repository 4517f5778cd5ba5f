#include "engine/runtime/device/kernel_code.h"

#include "engine/ir/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace lw {
namespace {

Scalar value_on_host(const HostValue& value, const HostEvaluator& evaluate) {
    if (value.type != Type::index()) {
        return evaluate(value.products[0].factors[0]);
    }
    // An offset may overflow, and the kernel's own arithmetic then wraps it back.
    uint64_t sum = 0;
    for (const HostValue::Product& product : value.products) {
        auto term = static_cast<uint64_t>(product.coefficient);
        for (const Expr factor : product.factors) {
            term *= static_cast<uint64_t>(evaluate(factor).payload);
        }
        sum += term;
    }
    for (const auto& [extent, stride] : value.reversals) {
        sum += (evaluate(extent).payload - 1) * std::max<int64_t>(-evaluate(stride).payload, 0);
    }
    return Scalar::from_int(value.type, static_cast<int64_t>(sum));
}

std::string filled_from_words(std::string_view message, std::span<const Expr> values, std::span<const uint32_t> words) {
    std::vector<Scalar> scalars;
    for (size_t i = 0; i < values.size(); ++i) {
        const Type type = values[i]->type;
        const uint32_t low = words[2 * i];
        const uint64_t high = type.bits == 64 ? words[2 * i + 1] : 0;
        const auto bits = static_cast<int64_t>(high << 32 | low);
        if (type == Type::floating(32)) {
            scalars.push_back(Scalar::from_double(type, std::bit_cast<float>(low)));
        } else {
            scalars.push_back(type.is_float() ? Scalar{type, bits} : Scalar::from_int(type, bits));
        }
    }
    return filled_in(message, scalars);
}

} // namespace

std::vector<std::byte> pack_arguments(const KernelCode& code, const HostEvaluator& evaluate) {
    std::vector<std::byte> bytes(code.argument_bytes);
    for (const KernelCode::Argument& argument : code.arguments) {
        const Scalar value = value_on_host(argument.value, evaluate);
        const uint32_t word = value.type == Type::floating(32)
                                  ? std::bit_cast<uint32_t>(static_cast<float>(value.to_double()))
                                  : static_cast<uint32_t>(value.payload);
        if (value.type.bits == 64) {
            std::memcpy(&bytes[argument.offset], &value.payload, sizeof value.payload);
        } else {
            std::memcpy(&bytes[argument.offset], &word, sizeof word);
        }
    }
    return bytes;
}

std::vector<int32_t> specialization_values(const KernelCode& code, const HostEvaluator& evaluate) {
    std::vector<int32_t> values;
    values.reserve(code.specialization_constants.size());
    for (const HostValue& constant : code.specialization_constants) {
        values.push_back(std::max(static_cast<int32_t>(value_on_host(constant, evaluate).payload), 1));
    }
    return values;
}

std::string reported_message(const Check& check, std::span<const uint32_t> status) {
    return filled_from_words(check.message, check.values, status.subspan(KernelCode::first_value_word));
}

std::vector<std::string> printed_lines(const Ir& ir, const KernelCode& code, std::span<const uint32_t> status) {
    std::vector<std::string> lines;
    if (code.prints.empty()) {
        return lines;
    }
    const size_t wanted = status[code.print_word];
    const size_t kept = std::min<size_t>(wanted, (code.status_words - code.print_word - 1) / code.words_per_print);
    for (size_t line = 0; line < kept; ++line) {
        const auto words = status.subspan(code.print_word + 1 + line * code.words_per_print);
        const Print& print = *ir[code.prints[words[0]]].as<Print>();
        lines.push_back(filled_from_words(print.message, print.values, words.subspan(1)));
    }
    if (kept < wanted) {
        lines.push_back(fmt::format("({} more lines were printed on the device, which keeps {})", wanted - kept, kept));
    }
    return lines;
}

} // namespace lw
