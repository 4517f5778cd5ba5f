#include "engine/front/edit/script/transcript.h"

#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

namespace lw::front {

int Transcript::begin(const Statement& statement, const Builder& builder) {
    steps.push_back({.statement = &statement, .parent = running_, .first_origin = builder.ir().origins.size()});
    return running_ = static_cast<int>(steps.size()) - 1;
}

void Transcript::end(int step, const Builder& builder, const Ref& self) {
    Step& ended = steps[step];
    ended.end = static_cast<int>(steps.size());
    ended.end_origin = builder.ir().origins.size();
    running_ = ended.parent;

    const Statement* outer = steps[ended.parent].statement;
    const bool is_turn_or_call =
        outer && !outer->as<Statement::Block>() && !outer->as<Statement::If>() && !outer->as<Statement::Switch>();
    if (is_turn_or_call && ended.first_origin == ended.end_origin) {
        steps.resize(step);
        sights.erase(sights.lower_bound(step), sights.end());
    } else if (ended.statement->span == watched) {
        sights.emplace(step, sight_from(builder, **builder.scope, self));
    }
}

void Transcript::note(const Call& call, int32_t first_origin) {
    const int32_t end_origin = call.builder.ir().origins.size();
    if (first_origin == end_origin || !call.self.object || call.entry.name.starts_with("operator")) {
        return;
    }
    Method& method =
        methods.emplace_back(Method{call.entry.name, running_, call.self.kind(), first_origin, end_origin});
    for (const Value& argument : call.args) {
        method.arguments.push_back({argument.kind(), argument->index, argument->expr});
    }
}

} // namespace lw::front
