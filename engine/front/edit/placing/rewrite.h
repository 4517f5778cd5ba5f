#pragma once

#include "engine/front/edit/spelling/layout.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::edit {

/// One file on its way through the edits of a move. After each it is run again, so an edit never has to foresee what an
/// earlier one did. Ids, steps and links are those of one Script; names hold for all. A Rejection ends the move.
class Rewrite {
public:
    explicit Rewrite(std::shared_ptr<Script> script)
        : scripts_{std::move(script)}, text_(scripts_[0]->text().all()), edit_{.file = scripts_[0]->text().file()} {}

    /// Of the text as it is now. Earlier ones stay valid.
    const Script& script();
    const Pipeline& pipeline() { return script().pipeline(); }
    void commit(const TextEdit& edit);
    /// Commits it only if the text then still gives a pipeline, and one that is accepted.
    bool try_commit(const TextEdit& edit, const std::function<bool(const Script&)>& accepts = {});
    void rename(const std::string& func, std::string name) { renamed_[func] = std::move(name); }
    /// Notes what an edit writes, and that it does so in a step's statement.
    void note(int step, const StageName& stage, const SpeltCalls& calls = {});

    /// Of the first text.
    const TextEdit& edit() const { return edit_; }
    const std::vector<std::string>& written() const { return written_; }

    bool only_this_stage = false;
    /// An edit is in a statement, or of a constant, that may serve other stages too.
    bool may_be_shared = false;

private:
    std::vector<std::shared_ptr<Script>> scripts_;
    std::string text_;
    TextEdit edit_;
    std::map<std::string, std::string> renamed_;
    std::vector<std::string> written_;
};

using LinkTest = std::function<bool(const Script&, const Link&)>;

// append.cpp
struct Addition {
    StageName stage;
    Phrases phrases;
    /// The first phrase gives another Func, so the whole is a statement of its own.
    bool makes_func = false;
    /// If not empty, the name under which that Func is declared before the other phrases are applied to it.
    std::string declared_as;
};

/// Adds calls after all that the stage has, where the user would have.
void append(Rewrite& rewrite, const Addition& addition);
/// Takes links of a stage away and puts phrases, if there are any, where the last of them stood or else at the end.
void exchange(Rewrite& rewrite, const StageName& stage, const Links& old, const Phrases& phrases, bool may_stay = true);
/// The same, but only where the last of them stood. Says whether it could.
bool exchange_in_place(Rewrite& rewrite, const StageName& stage, Links old, const Phrases& phrases);
/// Whether a link can be changed without changing the schedule of another target.
bool may_change(const Script& script, const Link& link);

// isolate.cpp
/// The links of a stage that pass a test. If only this stage is to change, they are first made its own.
Links own_links(Rewrite& rewrite, const StageName& stage, const LinkTest& wanted);
/// A condition that holds, after a step, in this run of its statement alone. Empty if none does.
std::string condition_for(const Script& script, int step);
/// Gives the helper that a step is in a parameter that tells this call from the others. Says whether it could.
bool add_flag(Rewrite& rewrite, int step, const std::string& name);

// reach.cpp
struct Unnamed;
/// Makes a member of the local variable that holds it. Says whether it did.
bool make_member(Rewrite& rewrite, const Unnamed& what);
/// Gives a variable to a boundary condition, an inline reduction or the like in the middle of an expression.
bool name_func(Rewrite& rewrite, FuncId func);
/// The function whose call made a Func, such as `repeat_edge`. Empty if none did.
std::string_view maker_of(const Script& script, FuncId func);
bool is_boundary_condition(std::string_view name);

// gpu_branch.cpp
bool has_gpu_schedule(const Script& script);
/// Unless the document has a schedule for GPUs, opens a branch for one, in which each stage that has loops is computed
/// at the root. With `keeps_loops`, the stage takes its splits along.
void open_gpu_branch(Rewrite& rewrite, const StageName& stage, bool keeps_loops);

} // namespace lw::edit
