#include "engine/front/edit/script/script.h"

#include "engine/front/edit/script/file_sight.h"
#include "engine/pipeline/algorithm/rejection.h"
#include "engine/pipeline/schedule/subject.h"

#include <algorithm>

namespace lw::edit {
namespace {

FrontResult read_into(FrontRequest request, front::Transcript& transcript) {
    request.transcript = &transcript;
    return read_document(request);
}

} // namespace

Script::Script(FrontRequest request, FileId file)
    : request_(std::move(request)), result_(read_into(request_, transcript_)),
      text_(file.index < result_.sources.size() ? std::string_view(result_.sources[file].text()) : "", file) {
    if (!result_.pipeline) {
        return;
    }
    for (const Step& run : transcript_.steps) {
        runs_[run.statement]++;
    }
    for (const Stage& stage : pipeline().stages) {
        if (const Func& func = pipeline().funcs[stage.func]; !stage.general && !func.made_by && !func.input) {
            definition_origins_.push_back(stage.origin.index);
        }
    }
    std::ranges::sort(definition_origins_);
    find_links();
}

const Text& Script::text_at(Span span) const {
    if (!span || owns(span)) {
        return text_;
    }
    return other_texts_.try_emplace(span.file, result_.sources[span.file].text(), span.file).first->second;
}

bool Script::mentions(std::string_view word) const {
    for (FileId file{0}; file.index < sources().size(); file.index++) {
        if (!text_at({file}).uses(word).empty()) {
            return true;
        }
    }
    return false;
}

std::shared_ptr<Script> Script::with_text(std::string text) const {
    FrontRequest request = request_;
    if (text_.file() == FileId{0}) {
        request.text = std::move(text);
    } else {
        request.read_file = [read = request_.read_file, edited = result_.sources[text_.file()].path(),
                             text = std::move(text)](const std::string& path) {
            return path == edited ? std::optional(text) : read(path);
        };
    }
    return std::make_shared<Script>(std::move(request), text_.file());
}

void Script::find_links() {
    std::multimap<int32_t, DirectiveId> by_origin;
    for (DirectiveId id{0}; id.index < pipeline().directives.size(); id.index++) {
        by_origin.emplace(pipeline().directives[id].origin.index, id);
    }
    for (const front::Transcript::Method& method : transcript_.methods) {
        const auto first = by_origin.lower_bound(method.first_origin);
        const auto end = by_origin.lower_bound(method.end_origin);
        if (first == end) {
            continue;
        }
        Link& link = links_.emplace_back(make_link(method, first->second));
        std::transform(first, end, std::back_inserter(link.directives), [](const auto& entry) { return entry.second; });
    }
}

Link Script::make_link(const front::Transcript::Method& method, DirectiveId first) const {
    Link link{.name = method.name,
              .span = pipeline().span_of(first),
              .step = method.step,
              .stage = pipeline().directives[first].stage,
              .is_on_func = method.subject != front::Kind::Stage};
    std::vector<Span> spans;
    if (owns(link.span) && owns(span(link.step))) {
        const int name = text_.token_starting(link.span.begin);
        spans = text_.arguments(link.span);
        link.is_editable = text_.tokens()[name].is(link.name) && text_.tokens().is_among(name - 1, ". ->") &&
                           text_[link.span].ends_with(')') && spans.size() == method.arguments.size();
    }
    for (size_t i = 0; i < method.arguments.size(); i++) {
        link.arguments.push_back({method.arguments[i], link.is_editable ? spans[i] : Span{}});
    }
    return link;
}

const Diagnostic* Script::error() const {
    const std::vector<Diagnostic>& all = result_.diagnostics.all();
    return result_.pipeline ? nullptr : &*std::ranges::find(all, Severity::Error, &Diagnostic::severity);
}

bool Script::is_block(int index) const {
    return index == 0 ? !syntax().is_program : as<Statement::Block>(index) && owns(span(index));
}

bool Script::is_braced(int block) const {
    return block == 0 || text_at(span(block))[span(block)].starts_with('{');
}

std::vector<int> Script::children(int index) const {
    std::vector<int> found;
    for (int child = index + 1; child < std::min(step(index).end, step_count()); child = step(child).end) {
        found.push_back(child);
    }
    return found;
}

int Script::outermost(int index) const {
    while (step(index).parent > 0) {
        index = step(index).parent;
    }
    return index;
}

bool Script::schedules(int index) const {
    return std::ranges::any_of(links_, [&](const Link& link) { return holds(index, link.step); });
}

bool Script::defines(int index) const {
    const auto first = std::ranges::lower_bound(definition_origins_, step(index).first_origin);
    return first != definition_origins_.end() && *first < step(index).end_origin;
}

int Script::step_of(OriginId origin) const {
    int index = step_count() - 1;
    while (index > 0 && (origin.index < step(index).first_origin || origin.index >= step(index).end_origin)) {
        index--;
    }
    return index;
}

const std::map<int, Sight>& Script::sights(int index) const {
    const Statement* statement = step(index).statement;
    if (!sights_.contains(statement)) {
        front::Transcript again;
        again.watched = statement->span;
        read_into(request_, again);
        std::erase_if(again.sights, [&](const auto& entry) { return step(entry.first).statement != statement; });
        for (auto& [run, sight] : again.sights) {
            confine_to_file(*this, sight);
        }
        sights_.emplace(statement, std::move(again.sights));
    }
    return sights_.at(statement);
}

Links Script::links_of(StageId stage) const {
    Links found;
    for (const Link& link : links_) {
        if (link.stage == stage && !gives<Wrap>(link)) {
            found.push_back(&link);
        }
    }
    return found;
}

const Link* Script::link_of(DirectiveId directive) const {
    const auto found = std::ranges::find_if(
        links_, [&](const Link& link) { return std::ranges::count(link.directives, directive) > 0; });
    return found == links_.end() ? nullptr : &*found;
}

BufferId Script::input(std::string_view name) const {
    for (const BufferInput& input : pipeline().buffer_inputs) {
        if (pipeline().ir->buffers[input.buffer].name == name && !find_stage(pipeline(), {std::string(name)})) {
            return input.buffer;
        }
    }
    return {};
}

StageId Script::stage(StageName name) const {
    if (const auto found = renamed.find(name.func); found != renamed.end()) {
        name.func = found->second;
    }
    const StageId id = find_stage(pipeline(), name);
    if (!id) {
        throw Rejection({}, "there is no stage '{}'", to_string(name));
    }
    return id;
}

const LoopOrder::Loop& Script::loop(const StageName& stage_name, const std::string& name) const {
    for (const LoopOrder::Loop& loop : pipeline().stages[stage(stage_name)].order.loops) {
        if ((*pipeline().ir)[loop.var].name == name) {
            return loop;
        }
    }
    throw Rejection({}, "'{}' has no loop '{}'", to_string(stage_name), name);
}

VarId var_named(const Pipeline& pipeline, StageId stage, std::string_view name) {
    const LoopOrder& order = pipeline.stages[stage].order;
    std::vector<VarId> vars;
    std::ranges::transform(order.loops, std::back_inserter(vars), &LoopOrder::Loop::var);
    for (const LoopOrder::Step& step : order.steps) {
        std::ranges::copy(directives::loops_taken(step), std::back_inserter(vars));
    }
    std::ranges::copy(pipeline.funcs[pipeline.stages[stage].func].args, std::back_inserter(vars));
    vars.push_back(pipeline.outermost);
    const auto found = std::ranges::find_if(vars, [&](VarId var) { return (*pipeline.ir)[var].name == name; });
    return found == vars.end() ? VarId{} : *found;
}

} // namespace lw::edit
