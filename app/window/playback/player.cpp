#include "app/window/playback/player.h"

#include "app/window/bars/choices.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "engine/live/project/remembered.h"
#include "engine/live/project/request_files.h"

#include <algorithm>

namespace lw {
namespace {

bool plays_alike(const Request& a, const Request& b) {
    return a.path == b.path && a.target == b.target && has_same_source(a, b) && has_same_choices(a, b);
}

} // namespace

Player::Player(MainWindow& window) : window_(window) {
    options_.read_data = window.options().read_data;
    connect(&window.workbench(), &Workbench::results_forgotten, this, &Player::begin_document);
    connect(&window.workbench(), &Workbench::sight_changed, this, &Player::start_if_in_sight);
    connect(&window.link(), &LiveLink::submitted, this, &Player::follow_request);
}

QString Player::document_key() const {
    const Document& document = window_.document();
    return document.path().isEmpty() ? document.name() : document.path();
}

void Player::begin_document() {
    legwork_.cancel();
    options_ = {.read_data = window_.options().read_data};
    // A lesson says which size it starts at.
    const QString stored = window_.document().keeping() ? "" : window_.settings().playback_sizes.value(document_key());
    options_.size = parse_size(stored.toStdString()).value_or(SizeChoice()).shape;
    may_scale_ = true;
    rival_of_ = {};
    rival_title_.clear();
    request_ = {};
    wants_to_play_ = false;
    lineup_ = {};
    playhead_.set_runners({});
    playhead_.set_overlay(Overlay::State);
    emit options_changed();
    emit arrived();
}

void Player::follow_request() {
    Request request = window_.request();
    // The same request is sent again when timing goes on or off. Otherwise it may be for the sake of files on disk.
    const bool is_for_timing = std::exchange(was_timed_, window_.link().is_timed()) != window_.link().is_timed();
    if (!is_for_timing || !plays_alike(request, request_)) {
        request_ = std::move(request);
        outdate();
    }
}

PlaybackOptions Player::options() const {
    PlaybackOptions options = options_;
    options.scales_factors |= may_scale_ && lineup_.scales_factors;
    return options;
}

void Player::set_options(const PlaybackOptions& options) {
    options_ = options;
    options_.read_data = window_.options().read_data;
    change();
}

void Player::choose_size(const Shape& size) {
    Settings settings = window_.settings();
    settings.playback_sizes.remove(document_key());
    if (!size.empty() && !window_.document().keeping()) {
        settings.playback_sizes[document_key()] = typed_form(size);
    }
    window_.set_settings(settings);
    // What was scaled for want of a size stays so at the size that is chosen while looking at it.
    options_ = options();
    options_.size = size;
    change();
}

void Player::choose_scaling(bool scales_factors) {
    may_scale_ = false;
    options_.scales_factors = scales_factors;
    change();
}

void Player::race(const QString& title, const QString& text) {
    race(title, [text = text.toStdString()](Request& request, PlaybackOptions&) { request.text = text; });
}

void Player::race(const QString& title, RivalOf rival_of) {
    rival_title_ = title;
    rival_of_ = std::move(rival_of);
    change();
}

void Player::end_race() {
    if (is_racing()) {
        race({}, RivalOf());
    }
}

void Player::play_when_ready() {
    wants_to_play_ = true;
    play_if_wanted();
}

void Player::change() {
    outdate();
    emit options_changed();
}

void Player::outdate() {
    legwork_.cancel();
    is_due_ = true;
    emit outdated();
    // Later, so that several changes in a row start one run.
    QTimer::singleShot(0, this, &Player::start_if_in_sight);
}

void Player::start_if_in_sight() {
    const Workbench& bench = window_.workbench();
    if (!bench.is_in_sight(PaneKind::Playback)) {
        playhead_.pause();
    }
    // Steps has the same size, which the toolbar shows.
    const bool is_wanted =
        std::ranges::any_of(std::array{PaneKind::Playback, PaneKind::Steps, PaneKind::Counts, PaneKind::Cell},
                            [&](PaneKind kind) { return bench.is_in_sight(kind); });
    if (!is_due_ || !is_wanted) {
        return;
    }
    is_due_ = false;
    const auto made = std::make_shared<Lineup>();
    legwork_.start(
        [made, request = request_, options = options_, may_scale = may_scale_, rival_of = rival_of_](
            const auto& stop, const auto&) { *made = make_lineup(request, options, may_scale, rival_of, stop); },
        [this, made](const QString& fault) {
            if (!fault.isEmpty()) {
                made->own = std::make_shared<Playback>(Playback{.problem = fault.toStdString()});
            }
            take(std::move(*made));
        });
}

void Player::take(Lineup lineup) {
    const Playback& own = *lineup.own;
    const bool is_broken = own.size.empty() && !own.diagnostics.empty();
    const bool was_scaled = options().scales_factors;
    lineup.scales_factors = is_broken ? lineup_.scales_factors : lineup.scales_factors;
    lineup_ = std::move(lineup);
    if (options().scales_factors != was_scaled) {
        emit options_changed();
    }
    if (is_broken) {
        playhead_.pause();
    } else {
        playhead_.set_runners({{"Your schedule", lineup_.own}, {rival_title_, lineup_.rival}});
    }
    emit arrived();
    play_if_wanted();
}

void Player::play_if_wanted() {
    const bool is_ready = is_current() && lineup_.own && window_.is_at(request_);
    if (is_ready && std::exchange(wants_to_play_, false) && lineup_.own->replay &&
        window_.workbench().is_in_sight(PaneKind::Playback)) {
        playhead_.seek(0);
        playhead_.play();
    }
}

} // namespace lw
