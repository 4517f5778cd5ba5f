#include "engine/front/host/untaken.h"

#include <algorithm>

namespace lw::front {
namespace {

bool has_returned(const Statement* statement) {
    if (!statement || !statement->was_run) {
        return false;
    }
    if (const auto* choice = statement->as<Statement::If>()) {
        return has_returned(choice->then) || has_returned(choice->otherwise);
    }
    if (const auto* block = statement->as<Statement::Block>()) {
        return std::ranges::any_of(block->body, has_returned);
    }
    return statement->as<Statement::Return>() != nullptr;
}

void add_idle_stretches(const Statements& body, bool only_after_return, std::vector<Span>& found) {
    for (auto first = body.begin(); first != body.end();) {
        const auto end = std::ranges::find(first, body.end(), true, &Statement::was_run);
        if (first != end && (!only_after_return || (first != body.begin() && has_returned(*(first - 1))))) {
            found.push_back(join((*first)->span, (*(end - 1))->span));
        }
        first = std::ranges::find(end, body.end(), false, &Statement::was_run);
    }
}

} // namespace

std::vector<Span> untaken_branches(const Syntax& syntax) {
    std::vector<Span> found;
    for (const Statement& statement : syntax.statements) {
        if (!statement.was_run) {
            continue;
        }
        if (const auto* choice = statement.as<Statement::If>()) {
            for (const Statement* branch : {choice->then, choice->otherwise}) {
                if (branch && !branch->was_run) {
                    found.push_back(branch->span);
                }
            }
        } else if (const auto* cases = statement.as<Statement::Switch>()) {
            add_idle_stretches(cases->body, false, found);
        } else if (const auto* block = statement.as<Statement::Block>()) {
            add_idle_stretches(block->body, true, found);
        }
    }
    std::erase_if(found, [](Span span) { return span.file != FileId{0}; });
    std::ranges::sort(found, {}, &Span::begin);
    return found;
}

} // namespace lw::front
