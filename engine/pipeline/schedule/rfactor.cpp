#include "engine/pipeline/schedule/subject.h"

namespace lw::directives {

bool check(const Subject& subject, const RFactor&) {
    subject.diagnostics.error(subject.span, "'rfactor' is not supported yet");
    return false;
}

void apply(const Subject&, const RFactor&) {}

std::string to_source(const Spelling& spell, const RFactor& factor) {
    std::string list;
    for (const RFactor::Kept& kept : factor.kept) {
        list += fmt::format("{}{{{}, {}}}", list.empty() ? "" : ", ", spell(kept.rvar), spell(kept.var));
    }
    return factor.kept.size() == 1
               ? fmt::format("rfactor({}, {})", spell(factor.kept[0].rvar), spell(factor.kept[0].var))
               : fmt::format("rfactor({{{}}})", list);
}

} // namespace lw::directives
