#include "engine/front/edit/placing/rewrite.h"

namespace lw::edit {

const Script& Rewrite::script() {
    if (scripts_.back()->text().all() != text_) {
        scripts_.push_back(scripts_.front()->with_text(text_));
    }
    if (const Diagnostic* error = scripts_.back()->error()) {
        throw Rejection(*error);
    }
    if (scripts_.size() > 1) {
        scripts_.back()->renamed = renamed_;
    }
    return *scripts_.back();
}

void Rewrite::commit(const TextEdit& edit) {
    edit_.replacements = (edit_.empty() ? edit : composed(scripts_.front()->text().all(), edit_, edit)).replacements;
    text_ = edited(text_, edit);
}

bool Rewrite::try_commit(const TextEdit& edit, const std::function<bool(const Script&)>& accepts) {
    std::shared_ptr<Script> tried = scripts_.front()->with_text(edited(text_, edit));
    tried->renamed = renamed_;
    if (tried->error() || (accepts && !accepts(*tried))) {
        return false;
    }
    commit(edit);
    scripts_.push_back(std::move(tried));
    return true;
}

void Rewrite::note(int step, const StageName& stage, const SpeltCalls& calls) {
    may_be_shared |= script().is_repeated(step);
    std::string chain = to_string(stage);
    for (const SpeltCall& call : calls) {
        chain.append(".").append(call.text());
    }
    if (!calls.empty()) {
        written_.push_back(std::move(chain));
    }
}

} // namespace lw::edit
