#include "views/editor/annotations.h"

#include <algorithm>

namespace lw {
namespace {

/// Of equally narrow ones, one of the preferred Func, and then the first that names a place.
const Annotations::Placed<Selected>* narrowest(const std::vector<Annotations::Placed<Selected>>& links,
                                               FuncId preferred) {
    const auto found = std::ranges::min_element(links, {}, [&](const Annotations::Placed<Selected>& link) {
        return std::tuple(link.range.end - link.range.begin, link.what.func != preferred, !link.what.place);
    });
    return found == links.end() ? nullptr : &*found;
}

std::vector<Annotations::Placed<Selected>> placed_in(const TrackedText& text, const std::vector<Selected>& links) {
    std::vector<Annotations::Placed<Selected>> placed;
    for (const Selected& link : links) {
        if (const auto range = text.find(link.span)) {
            placed.push_back({*range, link});
        }
    }
    return placed;
}

std::vector<Annotations::Placed<Selected>> meeting(const std::vector<Annotations::Placed<Selected>>& links,
                                                   CodeRange within) {
    std::vector<Annotations::Placed<Selected>> found;
    std::ranges::copy_if(links, std::back_inserter(found), [&](const auto& link) { return link.range.meets(within); });
    return found;
}

} // namespace

void Annotations::follow(const QString& now, int position) {
    text_ = now;
    for (TrackedText* tracked :
         {&links_text_, &heat_text_, &problems_text_, &advice_text_, &untaken_text_, &step_text_}) {
        tracked->follow(now, position);
    }
    place_links();
    place_heat();
}

void Annotations::clear() {
    set_links({}, {});
    set_heat({}, {});
    set_problems({}, {});
    set_advice({}, {});
    set_untaken({}, {});
    set_step_call({}, {});
}

void Annotations::set_links(const ReadText& read, SourceLinks links) {
    links_text_ = TrackedText(read, text_);
    links_ = std::move(links);
    place_links();
}

void Annotations::set_heat(const ReadText& read, std::vector<LineHeat> heat) {
    heat_text_ = TrackedText(read, text_);
    heat_ = std::move(heat);
    place_heat();
}

void Annotations::set_problems(const ReadText& read, std::vector<Diagnostic> problems) {
    problems_text_ = TrackedText(read, text_);
    problems_ = std::move(problems);
}

void Annotations::set_advice(const ReadText& read, std::vector<SourceAdvice> advice) {
    advice_text_ = TrackedText(read, text_);
    advice_ = std::move(advice);
}

void Annotations::set_untaken(const ReadText& read, std::vector<Span> branches) {
    untaken_text_ = TrackedText(read, text_);
    untaken_ = std::move(branches);
}

void Annotations::set_step_call(const ReadText& read, Span call) {
    step_text_ = call ? TrackedText(read, text_) : TrackedText();
    step_call_ = call;
}

void Annotations::place_links() {
    mentions_ = placed_in(links_text_, links_.mentions);
    statements_ = placed_in(links_text_, links_.statements);
}

void Annotations::place_heat() {
    heated_lines_.clear();
    for (const LineHeat& heat : heat_) {
        if (const auto range = heat_text_.find(heat_text_.is_of(heat.file) ? heat_text_.line(heat.line) : Span())) {
            heated_lines_.push_back({*range, heat});
        }
    }
}

std::vector<Annotations::Placed<Selected>> Annotations::mentions(CodeRange within) const {
    return meeting(mentions_, within);
}

std::vector<Annotations::Placed<Selected>> Annotations::statements(CodeRange within) const {
    return meeting(statements_, within);
}

std::vector<Annotations::Placed<const Diagnostic*>> Annotations::problems(CodeRange within) const {
    std::vector<Placed<const Diagnostic*>> placed;
    for (const Diagnostic& problem : problems_) {
        if (const auto range = problems_text_.find(problem.span); range && range->meets(within)) {
            placed.push_back({*range, &problem});
        }
    }
    return placed;
}

std::vector<Annotations::Placed<int>> Annotations::advice(CodeRange within) const {
    std::vector<Placed<int>> placed;
    for (int index = 0; index < std::ssize(advice_); index++) {
        if (const auto range = advice_text_.find(advice_[index].span); range && range->meets(within)) {
            placed.push_back({*range, index});
        }
    }
    return placed;
}

std::vector<CodeRange> Annotations::untaken(CodeRange within) const {
    std::vector<CodeRange> ranges;
    for (const Span branch : untaken_) {
        if (const auto range = untaken_text_.find(branch); range && range->meets(within)) {
            ranges.push_back(*range);
        }
    }
    return ranges;
}

const LineHeat* Annotations::heat(CodeRange line) const {
    const auto found =
        std::ranges::find_if(heated_lines_, [&](const auto& heated) { return line.touches(heated.range.begin); });
    return found == heated_lines_.end() ? nullptr : &found->what;
}

Selected Annotations::meaning_at(int position, CodeRange line, FuncId preferred) const {
    const CodeRange point{position, position};
    for (const auto& candidates : {mentions(point), statements(point), statements(line)}) {
        if (const Placed<Selected>* link = narrowest(candidates, preferred)) {
            return link->what;
        }
    }
    return {};
}

std::optional<CodeRange> Annotations::find(const Selected& selected) const {
    if (const auto range = links_text_.find(selected.span)) {
        return range;
    }
    const auto& all = links_.statements;
    auto found = selected.place ? std::ranges::find(all, selected.place, &Selected::place) : all.end();
    if (found == all.end()) {
        found = selected.stage ? std::ranges::find(all, selected.stage, &Selected::stage)
                               : std::ranges::find(all, selected.func, &Selected::func);
    }
    return found == all.end() ? std::nullopt : links_text_.find(found->span);
}

} // namespace lw
