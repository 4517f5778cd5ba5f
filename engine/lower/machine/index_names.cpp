#include "engine/lower/machine/index_names.h"

namespace lw::machine {

namespace {

/// A Cast is that of a variable from outside.
bool has_name(const Instruction& index) {
    return index.code == Code::Named || index.code == Code::Loop || index.code == Code::Task || index.op == Op::Cast;
}

} // namespace

Sum IndexNames::measure(const Sum& sum, Measure which, size_t dimension) {
    return named(sum, {}, static_cast<int64_t>(dimension) * measures + static_cast<int>(which));
}

Sum IndexNames::abbreviated(const Sum& sum) const {
    const auto found = names_.find(sum.terms);
    const bool is_named = found != names_.end() && builder_.in_scope(found->second.terms[0].value);
    return is_named ? found->second + Sum{sum.constant} : sum;
}

Sum IndexNames::named(const Sum& sum, VarId var, int64_t payload) {
    Sum shorter = abbreviated(sum);
    const bool is_offset =
        shorter.terms.size() == 1 && shorter.terms[0].coefficient == 1 && has_name(builder_[shorter.terms[0].value]);
    if (!builder_.options().keeps_form || shorter.is_constant() || is_offset) {
        return shorter;
    }
    const Value value = builder_.pure({.code = Code::Named, .operands = {total(builder_, sum)}, .payload = payload});
    builder_.name(value, var);
    names_[sum.terms] = sum_of(builder_, value) - Sum{sum.constant};
    return sum_of(builder_, value);
}

} // namespace lw::machine
