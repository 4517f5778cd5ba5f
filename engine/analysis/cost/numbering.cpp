#include "engine/analysis/cost/numbering.h"

#include <algorithm>
#include <array>

namespace lw {

uint64_t hash_of_numbers(uint64_t seed, std::span<const uint64_t> numbers) {
    for (const uint64_t number : numbers) {
        seed = (seed ^ (seed >> 31)) * 0x9E3779B97F4A7C15 + number + 1;
        seed = (seed ^ (seed >> 29)) * 0xBF58476D1CE4E5B9;
        seed ^= seed >> 32;
    }
    return seed;
}

uint64_t number_of_node(Expr e, std::span<const uint64_t> operands) {
    uint64_t sum = e->payload;
    if (e->type == Type::index() && !e->reads_memory) {
        switch (e->op) {
        case Op::Add:
            return operands[0] + operands[1];
        case Op::Sub:
            return operands[0] - operands[1];
        case Op::Mul:
            return operands[0] * operands[1];
        case Op::Constant:
        case Op::Linear:
            for (size_t i = 0; i < operands.size(); i++) {
                sum += operands[i] * e->coefficients[i];
            }
            return sum;
        default:
            break;
        }
    }
    const std::array<uint64_t, 4> kind{sum, static_cast<uint64_t>(e->type.code), e->type.bits, e->type.lanes};
    return hash_of_numbers(hash_of_numbers(static_cast<uint64_t>(e->op), kind), operands);
}

uint64_t ValueNumbers::operator()(Expr e) {
    std::unordered_map<Expr, uint64_t>& known = e->reads_memory ? from_memory_ : pure_;
    if (const auto found = known.find(e); found != known.end()) {
        return found->second;
    }
    const Expr definition = e->op == Op::Var && !e->reads_memory ? (*e->ir)[e->var()].definition : Expr();
    if (definition && !definition->reads_memory) {
        const uint64_t number = (*this)(definition);
        return known[e] = number;
    }
    std::vector<uint64_t> operands(e->args.size());
    std::ranges::transform(e->args, operands.begin(), [this](Expr operand) { return (*this)(operand); });
    if (e->is_load()) {
        operands.push_back(stores_[e->buffer()]);
    }
    return known[e] = number_of_node(e, operands);
}

void ValueNumbers::note_store(BufferId buffer) {
    stores_[buffer]++;
    from_memory_.clear();
}

} // namespace lw
