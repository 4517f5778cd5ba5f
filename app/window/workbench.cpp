#include "app/window/workbench.h"

#include "app/window/links.h"
#include "views/common/pane.h"
#include "views/common/pane_tabs.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/editor.h"
#include "views/image/image_view.h"
#include "views/inputs/inputs_view.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"
#include "views/problems/problems_view.h"
#include "views/profile/profile_view.h"

#include <algorithm>

namespace lw {
namespace {

constexpr std::array result_panes{PaneKind::Loops,    PaneKind::Lowered, PaneKind::Llvm,
                                  PaneKind::Assembly, PaneKind::Image,   PaneKind::Profile};

std::string main_text_of(const Sources& sources) {
    return sources.empty() ? std::string() : sources[FileId{0}].text();
}

QString heading_for(FailedResult::Phase phase) {
    if (phase == FailedResult::Phase::Text) {
        return "The source has an error";
    }
    return phase == FailedResult::Phase::Bindings ? "An input or size cannot be used" : "The pipeline did not run";
}

} // namespace

const std::array<PaneInfo, 9>& pane_infos() {
    using Group = PaneLayout::Group;
    static constexpr std::array<PaneInfo, 9> infos{{
        {PaneKind::Source, "Source", "file-earmark-code", Group::Source},
        {PaneKind::Loops, "Loops", "arrow-repeat", Group::Code},
        {PaneKind::Lowered, "Lowered", "list-nested", Group::Code},
        {PaneKind::Llvm, "LLVM", "braces", Group::Code},
        {PaneKind::Assembly, "Asm", "cpu", Group::Code},
        {PaneKind::Image, "Image", "image", Group::Picture},
        {PaneKind::Profile, "Profile", "stopwatch", Group::Figures},
        {PaneKind::Inputs, "Inputs", "sliders", Group::Notes},
        {PaneKind::Problems, "Problems", "exclamation-circle", Group::Notes},
    }};
    return infos;
}

Workbench::Workbench(LiveLink& link, Selection& selection)
    : link_(link), selection_(selection), editor_(new Editor(selection)), loops_(new LoopsView(selection)),
      lowered_view_(new ListingView(selection)), llvm_view_(new ListingView(selection)),
      assembly_view_(new ListingView(selection)), image_(new ImageView), profile_(new ProfileView(selection)),
      inputs_(new InputsView), problems_(new ProblemsView) {
    add_panes();
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &Workbench::dim_what_is_behind);
    connect(&link_, &LiveLink::submitted, this, [this] { patience_.start(stale_after); });
    connect(&link_, &LiveLink::lowered, this, &Workbench::show_lowered);
    connect(&link_, &LiveLink::measured, this, &Workbench::show_measured);
    connect(&link_, &LiveLink::listed, this, &Workbench::show_listing);
    connect(&link_, &LiveLink::verified, this, &Workbench::show_verdict);
    connect(&link_, &LiveLink::failed, this, &Workbench::show_failure);
    connect(this, &PaneLayout::sight_changed, this, &Workbench::ask_for_listings);
    connect(inputs_, &InputsView::binding_changed, this, &Workbench::binding_changed);
    connect(problems_, &ProblemsView::span_chosen, this, &Workbench::go_to_problem);
    connect(problems_, &ProblemsView::fix_chosen, this, &Workbench::apply_fix);
}

void Workbench::add_panes() {
    const std::array<QWidget*, 9> views{editor_, loops_,   lowered_view_, llvm_view_, assembly_view_,
                                        image_,  profile_, inputs_,       problems_};
    for (const PaneInfo& info : pane_infos()) {
        const auto index = static_cast<size_t>(info.kind);
        panes_.at(index) = new Pane(views.at(index));
        views.at(index)->setObjectName(info.title);
        (*this)[info.group].add(info.title, panes_.at(index));
    }
    (*this)[Group::Picture].set_tools(&pane(PaneKind::Image), image_->tools());
}

CodeEdit& Workbench::code() const {
    return editor_->code();
}

void Workbench::set_source_title(const QString& title) {
    (*this)[Group::Source].set_title(&pane(PaneKind::Source), title);
}

void Workbench::forget_results() {
    shown_.clear();
    lowered_.reset();
    selection_.set_roster({});
    loops_->set_profile(nullptr);
    image_->clear();
    image_->tools()->setEnabled(false);
    show_problems({}, {}, {});
    explain_empty_panes("Reading the source…", {});
}

void Workbench::show_lowered(const std::shared_ptr<const LoweredResult>& result) {
    lowered_ = result;
    selection_.set_roster(roster_of(*result));
    code().set_links(main_text_of(*result->sources), source_links_of(*result));
    code().assistant().set_facts(assist::facts_of(*result->pipeline, (*result->sources)[FileId{0}]));
    loops_->set_nest({result, &result->nest});
    lowered_view_->set_listing({result, &result->listing});
    refresh(PaneKind::Loops);
    refresh(PaneKind::Lowered);
    show_parameters(result->parameters);
    show_problems(result->diagnostics, *result->sources, result->printed);
    explain_empty_panes("Compiling…", {});
    ask_for_listings();
}

void Workbench::show_measured(const std::shared_ptr<const MeasuredResult>& result) {
    image_->set_result(*result);
    image_->tools()->setEnabled(true);
    inputs_->set_arrays(result->inputs);
    refresh(PaneKind::Image);
    // The picture can be ready before the first samples are.
    if (result->profile.samples == 0 && !result->settled) {
        explain_empty_panes("Measuring…", {});
        return;
    }
    // A copy, so that a view that keeps it does not keep the run's buffers too.
    const auto profile = std::make_shared<const Profile>(result->profile);
    loops_->set_profile(profile);
    lowered_view_->set_profile(profile);
    profile_->set_profile(profile);
    code().set_heat(main_text_of(*result->lowered->sources), line_heat_of(*profile));
    code().set_heat_stale(false);
    refresh(PaneKind::Profile);
}

void Workbench::show_verdict(const std::shared_ptr<const VerifiedResult>& result) {
    if (result->difference) {
        std::vector<Diagnostic> problems{*result->difference};
        problems.insert(problems.end(), result->lowered->diagnostics.begin(), result->lowered->diagnostics.end());
        show_problems(problems, *result->lowered->sources, result->lowered->printed);
    }
}

void Workbench::ask_for_listings() {
    for (const PaneKind kind : {PaneKind::Llvm, PaneKind::Assembly}) {
        if (is_fresh(PaneKind::Loops) && pane(kind).isVisibleTo(this) && asked_[kind] != link_.revision()) {
            asked_[kind] = link_.revision();
            link_.request_listing(kind == PaneKind::Llvm ? ListingKind::Llvm : ListingKind::Assembly);
        }
    }
}

void Workbench::show_listing(const std::shared_ptr<const ListingResult>& result) {
    const bool is_llvm = result->kind == ListingKind::Llvm;
    (is_llvm ? llvm_view_ : assembly_view_)->set_listing({result, &result->listing});
    refresh(is_llvm ? PaneKind::Llvm : PaneKind::Assembly);
}

void Workbench::show_failure(const std::shared_ptr<const FailedResult>& result) {
    std::vector<Diagnostic> problems = result->diagnostics;
    if (is_fresh(PaneKind::Loops)) {
        problems.insert(problems.end(), lowered_->diagnostics.begin(), lowered_->diagnostics.end());
    }
    if (is_fresh(PaneKind::Loops) && !is_fresh(PaneKind::Profile)) {
        loops_->set_profile(nullptr);
    }
    if (result->parameters) {
        show_parameters(*result->parameters);
    }
    show_problems(problems, *result->sources, result->printed);
    explain_empty_panes(heading_for(result->phase), "The Problems pane says why.");
    dim_what_is_behind();
}

void Workbench::show_parameters(const Parameters& parameters) {
    inputs_->set_parameters(parameters);
    refresh(PaneKind::Inputs);
    if (parameters.inputs.empty() && parameters.scalars.empty() && parameters.generator_params.empty()) {
        pane(PaneKind::Inputs)
            .show_message("sliders", "This pipeline has no inputs",
                          "Each Input, ImageParam and Param gets a row here.");
    }
}

void Workbench::show_problems(const std::vector<Diagnostic>& problems, const Sources& sources,
                              const std::string& printed) {
    code().set_problems(main_text_of(sources), problems);
    problems_->set_problems(problems, sources, printed);
    Pane& problems_pane = pane(PaneKind::Problems);
    if (problems_->count() == 0) {
        problems_pane.show_message("check-circle", "No problems", "Errors and warnings appear here as you type.");
    } else {
        problems_pane.show_view();
    }

    const auto count = [&](Severity severity) { return std::ranges::count(problems, severity, &Diagnostic::severity); };
    const bool has_errors = count(Severity::Error) > 0;
    const auto mild_color = count(Severity::Warning) > 0 ? &Theme::warn : &Theme::accent;
    PaneTabs& tabs = (*this)[Group::Notes];
    tabs.set_badge(&problems_pane, static_cast<int>(problems.size()), has_errors ? &Theme::bad : mild_color);
    if (has_errors && tabs.current() != &problems_pane && !inputs_->isAncestorOf(window()->focusWidget())) {
        problems_intruded_ = true;
        tabs.bring_forward(&problems_pane);
    } else if (!has_errors && std::exchange(problems_intruded_, false)) {
        tabs.bring_forward(&pane(PaneKind::Inputs));
    }
}

void Workbench::refresh(PaneKind kind) {
    shown_[kind] = link_.revision();
    pane(kind).show_view();
    pane(kind).set_stale(false);
}

bool Workbench::is_fresh(PaneKind kind) const {
    const auto found = shown_.find(kind);
    return found != shown_.end() && found->second == link_.revision();
}

void Workbench::dim_what_is_behind() {
    for (const PaneKind kind : result_panes) {
        pane(kind).set_stale(!is_fresh(kind));
    }
    code().set_heat_stale(!is_fresh(PaneKind::Profile));
}

void Workbench::explain_empty_panes(const QString& heading, const QString& detail) {
    for (const PaneInfo& info : pane_infos()) {
        if (info.kind != PaneKind::Source && info.kind != PaneKind::Problems && !shown_.contains(info.kind)) {
            pane(info.kind).show_message(info.icon_name, heading, detail);
        }
    }
}

ListingView* Workbench::listing_with_focus() const {
    for (ListingView* listing : {lowered_view_, llvm_view_, assembly_view_}) {
        if (listing->isAncestorOf(window()->focusWidget())) {
            return listing;
        }
    }
    return nullptr;
}

void Workbench::show_find() {
    if (ListingView* listing = listing_with_focus()) {
        listing->show_search();
    } else {
        focus(&pane(PaneKind::Source));
        editor_->show_find();
    }
}

void Workbench::find_next(bool forward) {
    if (ListingView* listing = listing_with_focus()) {
        listing->find_next(!forward);
    } else {
        editor_->step(forward);
    }
}

void Workbench::go_to_problem(Span span) {
    if (const std::optional<CodeRange> range = code().annotations().find_problem(span)) {
        focus(&pane(PaneKind::Source));
        code().go_to({range->begin, range->begin});
    }
}

void Workbench::go_to_next_problem() {
    auto problems = code().annotations().problems({0, static_cast<int>(code().text().size())});
    const int cursor = code().textCursor().position();
    const auto next = std::ranges::min_element(problems, {}, [cursor](const auto& problem) {
        return std::pair(problem.range.begin <= cursor, problem.range.begin);
    });
    (*this)[Group::Notes].bring_forward(&pane(PaneKind::Problems));
    if (next != problems.end()) {
        go_to_problem(next->what->span);
    }
}

void Workbench::apply_current_fix() {
    if (const std::optional<Diagnostic::Fix> fix = problems_->hasFocus() ? problems_->current_fix() : std::nullopt) {
        apply_fix(*fix);
    } else if (const Diagnostic* problem = code().problem_to_fix()) {
        apply_fix(*problem->repair);
    }
}

void Workbench::apply_fix(const Diagnostic::Fix& fix) {
    if (code().apply_fix(fix)) {
        focus(&pane(PaneKind::Source));
    }
}

} // namespace lw
