#pragma once

#include "engine/front/edit/script/text.h"
#include "engine/front/edit/script/transcript.h"
#include "engine/front/front.h"
#include "engine/pipeline/schedule/move.h"

#include <algorithm>

namespace lw::edit {

using front::Sight;
using front::Statement;
using Step = front::Transcript::Step;

/// One run of a call that gave directives: a link of a chain such as `f.split(...).parallel(y)`.
struct Link {
    struct Argument : front::Transcript::Argument {
        /// Nowhere unless the link can be edited.
        Span span;
    };

    std::string_view name;
    /// From its name to its closing parenthesis.
    Span span;
    int step = 0;
    StageId stage;
    /// It was called on a Func, so that what follows it may say where that is computed.
    bool is_on_func = false;
    /// It is written out in the file that is edited, and not by a macro.
    bool is_editable = false;
    std::vector<Argument> arguments;
    std::vector<DirectiveId> directives;
};

using Links = std::vector<const Link*>;

/// A document that has been run, and that knows which of its statements made each part of its pipeline.
/// Steps are numbered in the order in which they began.
class Script {
public:
    /// `file` is the one that is to be edited. Throws Cancelled.
    explicit Script(FrontRequest request, FileId file = FileId{0});
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;

    const FrontRequest& request() const { return request_; }
    /// For the runs that `sight` makes.
    void set_stop(std::stop_token stop) { request_.stop = std::move(stop); }
    /// The first error, if it has no pipeline. Then nothing else may be asked.
    const Diagnostic* error() const;
    const Pipeline& pipeline() const { return *result_.pipeline; }
    const Sources& sources() const { return result_.sources; }
    /// Of the file that is edited.
    const Text& text() const { return text_; }
    bool owns(Span span) const { return text_.owns(span); }
    /// Of whichever file a span is in.
    const Text& text_at(Span span) const;
    /// Whether any of its files has this word.
    bool mentions(std::string_view word) const;
    /// The same document with another text in the file that is edited.
    std::shared_ptr<Script> with_text(std::string text) const;
    const front::Syntax& syntax() const { return transcript_.syntax; }
    bool is_generator() const { return !result_.generators.empty(); }

    int step_count() const { return static_cast<int>(transcript_.steps.size()); }
    const Step& step(int index) const { return transcript_.steps[index]; }
    Span span(int index) const { return index > 0 ? step(index).statement->span : Span{}; }
    template <typename Kind>
    const Kind* as(int index) const {
        return index > 0 ? step(index).statement->as<Kind>() : nullptr;
    }
    /// Whether statements can be added to it: a block, or the top level of a sketch.
    bool is_block(int index) const;
    bool is_braced(int block) const;
    std::vector<int> children(int index) const;
    /// The step just below the top level that it is part of: in a program, the body of `generate` or its like.
    int outermost(int index) const;
    /// Whether `inner` is `outer` or part of it.
    bool holds(int outer, int inner) const { return outer <= inner && inner < step(outer).end; }
    /// Whether its statement is run at other times too, in a loop or a helper.
    bool is_repeated(int index) const { return index > 0 && runs_.at(step(index).statement) > 1; }
    bool schedules(int index) const;
    /// Whether it defines a stage of the algorithm.
    bool defines(int index) const;
    /// The innermost step that made it.
    int step_of(OriginId origin) const;

    /// From just after a finished step. The first call for a statement runs the document again.
    const Sight& sight(int index) const { return sights(index).at(index); }
    /// Those of all the finished runs of a step's statement.
    const std::map<int, Sight>& sights(int index) const;

    const std::vector<Link>& links() const { return links_; }
    /// In order, without `in` and `clone_in`, which leave the stage as it is.
    Links links_of(StageId stage) const;
    const Link* link_of(DirectiveId directive) const;
    template <typename... Actions>
    bool gives(const Link& link) const {
        return std::ranges::any_of(link.directives,
                                   [&](DirectiveId id) { return is_one_of<Actions...>(pipeline().directives[id]); });
    }

    /// Absent unless an input has this name.
    BufferId input(std::string_view name) const;
    /// These throw a Rejection if there is none.
    StageId stage(StageName name) const;
    FuncId func(const std::string& name) const { return pipeline().stages[stage({name})].func; }
    const LoopOrder::Loop& loop(const StageName& stage_name, const std::string& name) const;

    /// The new names of Funcs that edits have given one, by their old ones.
    std::map<std::string, std::string> renamed;

private:
    void find_links();
    Link make_link(const front::Transcript::Method& method, DirectiveId first) const;

    FrontRequest request_;
    front::Transcript transcript_;
    FrontResult result_;
    Text text_;
    mutable std::map<FileId, Text> other_texts_;
    std::unordered_map<const Statement*, int> runs_;
    std::vector<Link> links_;
    /// Sorted.
    std::vector<int32_t> definition_origins_;
    mutable std::unordered_map<const Statement*, std::map<int, Sight>> sights_;
};

/// The Var of this name that a stage has, or had before a split or a fuse. Absent if there is none.
VarId var_named(const Pipeline& pipeline, StageId stage, std::string_view name);

} // namespace lw::edit
