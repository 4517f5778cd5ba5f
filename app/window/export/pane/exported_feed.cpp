#include "app/window/export/pane/exported_feed.h"

#include "app/window/export/code/making.h"
#include "app/window/export/pane/relinking.h"
#include "app/window/legwork.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "app/window/workbench.h"
#include "engine/export/code/words/code_words.h"
#include "engine/live/program.h"
#include "views/common/panes/segments.h"
#include "views/listing/exported/exported_view.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"

#include <QMenu>

#include <algorithm>

namespace lw {
namespace {

using Part = ExportedView::Part;

/// The live loop compiles first, so that an edit is timed no later for this pane. A long compile is not waited for.
constexpr std::chrono::milliseconds longest_giving_way{200};

/// With the window's ids.
struct WrittenSource {
    std::map<Part, std::shared_ptr<const Listing>> listings;
    bool takes_heat = false;
    QString fault;
};

bool is_of_a_stage(const Listing::Line& line) {
    return static_cast<bool>(line.stage);
}

/// Marks the loops. Checks, helpers and tables start folded, so that the stages are what one sees.
Listing for_reading(Listing listing) {
    std::vector<Listing::Line>& lines = listing.lines;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        const auto end = std::find_if(line + 1, lines.end(), [&](const auto& any) { return any.depth <= line->depth; });
        const bool only_fails =
            line->text.starts_with("if ") &&
            std::none_of(line + 1, end, [&](const auto& any) { return any.depth > line->depth + 1; }) &&
            std::any_of(line + 1, end, [](const auto& any) { return any.text.starts_with("return "); });
        line->starts_folded |= only_fails || (line->depth == 0 && std::none_of(line, end, is_of_a_stage));
        line->kind = line->text.starts_with("for (") ? Listing::Kind::Loop : line->kind;
    }
    return listing;
}

WrittenSource write_source(const LoweredResult& version, CodeFormat format, const SessionOptions& options,
                           const std::stop_token& stop) {
    MadeCode made = make_code({.document = version.request, .format = format}, options, stop);
    WrittenSource written{.fault = made.fault};
    for (ExportedFile& file : made.code.files) {
        const Part part = file.name.ends_with(".c") || file.name.ends_with(".cpp") ? Part::Host : Part::Kernels;
        if (file.listing && (part == Part::Host || std::ranges::any_of(file.listing->lines, is_of_a_stage))) {
            Listing listing = relinked(for_reading(std::move(*file.listing)), *made.code.program, version);
            written.listings.emplace(part, std::make_shared<const Listing>(std::move(listing)));
        }
    }
    written.takes_heat = made.fault.isEmpty() && shares_ids(*made.code.program, version);
    return written;
}

class ExportedFeed : public QObject {
public:
    explicit ExportedFeed(MainWindow& window)
        : QObject(&window.workbench()), window_(window), bench_(window.workbench()),
          view_(bench_.view<ExportedView>(PaneKind::Exported)) {
        view_.set_format(window.settings().code.shown);
        const LiveLink& link = window.link();
        giving_way_.setSingleShot(true);
        patience_.setSingleShot(true);
        connect(&link, &LiveLink::submitted, this, &ExportedFeed::give_way);
        connect(&link, &LiveLink::lowered, this, &ExportedFeed::take_version);
        connect(&link, &LiveLink::compiled, this, &ExportedFeed::go_on);
        connect(&link, &LiveLink::not_run, this, &ExportedFeed::go_on);
        connect(&link, &LiveLink::failed, this, &ExportedFeed::go_on);
        connect(&giving_way_, &QTimer::timeout, this, &ExportedFeed::go_on);
        connect(&link, &LiveLink::measured, this, [this](const auto& result) { take_times(*result); });
        connect(&patience_, &QTimer::timeout, this, &ExportedFeed::retire_text);
        connect(&bench_, &Workbench::sight_changed, this, &ExportedFeed::follow_sight);
        connect(&bench_, &Workbench::results_forgotten, this, &ExportedFeed::forget);
        connect(&view_, &ExportedView::format_chosen, this, &ExportedFeed::follow_format);
    }

private:
    bool is_in_sight() const { return bench_.is_in_sight(PaneKind::Exported); }
    QString language() const { return QString::fromUtf8(words_for(view_.format()).title); }

    void give_way() {
        is_giving_way_ = true;
        giving_way_.stop();
        writing_.cancel();
    }

    void go_on() {
        is_giving_way_ = false;
        write_if_due();
    }

    void take_version(const std::shared_ptr<const LoweredResult>& version) {
        version_ = version;
        profile_.reset();
        outdate();
        // From here on the view itself says what it waits for, so that its bar is in reach.
        bench_.refresh(PaneKind::Exported);
        giving_way_.start(longest_giving_way);
    }

    void outdate() {
        writing_.cancel();
        heating_.cancel();
        is_due_ = true;
        if (is_in_sight() && !patience_.isActive()) {
            patience_.start(stale_after);
        }
        if (written_.listings.empty() && written_.fault.isEmpty()) {
            say("hourglass-split", {"Writing the code…"});
        }
    }

    void forget() {
        give_way();
        heating_.cancel();
        version_.reset();
        written_ = {};
        for (const Part part : ExportedView::parts) {
            view_.listing_view(part).set_listing(nullptr);
        }
    }

    void follow_format() {
        awaits_keyboard_ = !view_.format_choice().hasFocus();
        Settings settings = window_.settings();
        settings.code.shown = view_.format();
        window_.set_settings(settings);
        // A message about another language would mislead meanwhile, and so would kernels that are older still.
        if (!written_.listings.contains(view_.part())) {
            written_ = {};
        }
        outdate();
        write_if_due();
    }

    void follow_sight() {
        if (!is_in_sight()) {
            writing_.cancel();
            awaits_keyboard_ = true;
        } else if (!is_due_) {
            heat_up();
        } else if (!writing_.is_running()) {
            retire_text();
            write_if_due();
        }
    }

    /// Its ids are those of an earlier version, and would lead astray.
    void retire_text() {
        if (!is_due_ || !is_in_sight() || std::exchange(is_retired_, true)) {
            return;
        }
        for (const auto& [part, listing] : written_.listings) {
            view_.listing_view(part).set_listing(std::make_shared<const Listing>(unlinked(*listing)));
            view_.pane(part).set_stale(true);
        }
    }

    void write_if_due() {
        if (!version_ || !is_due_ || is_giving_way_ || writing_.is_running() || !is_in_sight()) {
            return;
        }
        const auto written = std::make_shared<WrittenSource>();
        writing_.start(
            [written, version = version_, format = view_.format(), options = window_.options()](
                const std::stop_token& stop, const auto&) { *written = write_source(*version, format, options, stop); },
            [this, written](const QString& fault) {
                show(fault.isEmpty() ? *written : WrittenSource{.fault = fault});
            });
    }

    void show(WrittenSource written) {
        written_ = std::move(written);
        is_due_ = false;
        is_retired_ = false;
        patience_.stop();
        if (written_.fault.isEmpty()) {
            say("gpu-card", {QString("The file has no GPU schedule for %1").arg(language()),
                             "All of it runs on the host. A stage becomes a kernel once it has gpu_tile or gpu_blocks "
                             "where get_target().has_gpu_feature() holds."});
        } else {
            say("exclamation-circle", {QString("There is no %1 code").arg(language()), written_.fault});
        }
        for (const auto& [part, listing] : written_.listings) {
            show_listing(part, listing);
        }
        if (std::exchange(awaits_keyboard_, false) && view_.format_choice().hasFocus() &&
            written_.listings.contains(view_.part())) {
            view_.setFocus();
        }
        heat_up();
    }

    void show_listing(Part part, const std::shared_ptr<const Listing>& listing) const {
        ListingView& text = view_.listing_view(part);
        const bool is_first = text.listing().lines.empty();
        text.set_listing(listing);
        view_.pane(part).show_view();
        view_.pane(part).set_stale(false);
        // The arguments and their checks fill the first screens of host code.
        const auto stages = std::ranges::find_if(listing->lines, is_of_a_stage);
        if (is_first && part == Part::Host && stages != listing->lines.end() && text.area().top_line() == 0) {
            text.area().scroll_to(static_cast<int>(stages - listing->lines.begin()));
        }
    }

    /// In each part that has no text.
    void say(const QString& icon_name, const Excuse& message) const {
        for (const Part part : ExportedView::parts) {
            if (!written_.listings.contains(part)) {
                view_.pane(part).show_message(icon_name, message.heading, message.detail);
            }
        }
    }

    void take_times(const MeasuredResult& result) {
        // The picture can be ready before the first samples are.
        if (result.profile.samples > 0 || !result.profile.device_work.empty()) {
            profile_ = std::make_shared<const Profile>(result.profile);
            samples_ = result.samples;
            heat_up();
        }
    }

    void heat_up() {
        if (!version_ || !profile_ || is_due_ || !written_.takes_heat || !is_in_sight()) {
            return;
        }
        heating_.start([this, version = version_, profile = profile_, samples = samples_,
                        listings = written_.listings](const auto&, const Legwork::Post& post) {
            const Heat lowered = heat_of_statements(version->listing, *version->pipeline->ir, version->lowered->program,
                                                    *profile, *samples);
            for (const auto& [part, listing] : listings) {
                post([this, part, heat = carried_heat(*listing, version->listing, lowered)] {
                    view_.listing_view(part).area().set_heat(heat);
                });
            }
        });
    }

    MainWindow& window_;
    Workbench& bench_;
    ExportedView& view_;
    /// The last good one, and its times once it has any.
    std::shared_ptr<const LoweredResult> version_;
    std::shared_ptr<const Profile> profile_;
    std::shared_ptr<const Samples> samples_;
    WrittenSource written_;
    /// What is written is not of that version in the chosen language.
    bool is_due_ = true;
    bool is_retired_ = false;
    bool is_giving_way_ = false;
    /// If the bar has the keyboard when the text comes, that is only for want of a text.
    bool awaits_keyboard_ = true;
    QTimer giving_way_;
    QTimer patience_;
    Legwork writing_;
    Legwork heating_;
};

} // namespace

void feed_exported(MainWindow& window, QMenu& view_menu) {
    new ExportedFeed(window);
    Workbench& bench = window.workbench();
    QMenu& menu = *view_menu.addMenu("Exported Source In");
    for (const CodeFormat format : ExportedView::formats) {
        add_item(menu, QString::fromUtf8(words_for(format).title), {}, [&bench, format] {
            bench.view<ExportedView>(PaneKind::Exported).format_choice().choose(static_cast<int>(format));
            bench.focus(&bench.pane(PaneKind::Exported));
        });
    }
}

} // namespace lw
