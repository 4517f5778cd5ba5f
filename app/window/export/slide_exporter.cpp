#include "app/window/export/slide_exporter.h"

#include "engine/base/cancel.h"
#include "engine/live/system/files.h"
#include "views/common/style/theme.h"

namespace lw {

void SlideExporter::start_gif(SlideSubject subject, const QString& path, const FilmOptions& options) {
    path_ = path.toStdString();
    with_runners(std::move(subject), [this, options](const SlideSubject& ready) {
        film_ = std::make_unique<Film>(ready.state, options);
        sample(0, std::make_shared<PaletteChooser>());
    });
}

void SlideExporter::start_svg(SlideSubject subject, const QString& stem) {
    const SlideTheme colours = theme().kind == ThemeKind::Light ? SlideTheme::Light : SlideTheme::Dark;
    with_runners(std::move(subject), [this, colours, stem = stem.toStdString()](const SlideSubject& ready) {
        const auto write = [ready, colours, stem](const std::stop_token& stop) {
            const Playback& playback = *ready.state.runners.front().playback;
            const auto slides =
                draw_slides(ready.version ? *ready.version : *playback.lowered, playback, colours, stop);
            throw_if_stopped(stop);
            write_slides(slides, stem);
        };
        after(write, [this] { end({}); });
    });
}

void SlideExporter::cancel() {
    legwork_.cancel();
    film_.reset();
}

void SlideExporter::end(const QString& fault) {
    cancel();
    emit ended(fault);
}

void SlideExporter::after(Task task, std::function<void()> next) {
    legwork_.start(
        [this, task = std::move(task)](const std::stop_token& stop, const Legwork::Post& post) {
            try {
                task(stop);
            } catch (const DataError& error) {
                // The disk's refusal, or a text that cannot be played, is no fault of ours.
                post([this, fault = QString(error.what())] { end(fault); });
            }
        },
        [this, next = std::move(next)](const QString& fault) { fault.isEmpty() ? next() : end(fault); });
}

void SlideExporter::with_runners(SlideSubject subject, const std::function<void(const SlideSubject&)>& next) {
    const auto shared = std::make_shared<SlideSubject>(std::move(subject));
    const auto play = [shared](const std::stop_token& stop) {
        if (shared->state.runners.empty()) {
            auto playback = std::make_shared<const Playback>(make_playback(shared->request, shared->options, stop));
            if (!playback->replay) {
                throw DataError(playback->problem);
            }
            shared->state.runners.push_back({.playback = std::move(playback)});
        }
    };
    after(play, [shared, next] { next(*shared); });
}

void SlideExporter::sample(size_t index, const std::shared_ptr<PaletteChooser>& chooser) {
    const std::vector<Tick> ticks = film_->samples();
    if (index < ticks.size()) {
        after(
            [chooser, frame = film_->frame(ticks[index])](const std::stop_token&) { chooser->count(pixels_of(frame)); },
            [this, index, chooser] { sample(index + 1, chooser); });
        return;
    }
    const auto palette = std::make_shared<std::vector<Rgb>>(theme_colours());
    after([chooser, palette](const std::stop_token&) { *palette = chooser->choose(*palette); },
          [this, palette] {
              record(0, std::make_shared<GifEncoder>(film_->size().width(), film_->size().height(), *palette));
          });
}

void SlideExporter::record(size_t index, const std::shared_ptr<GifEncoder>& encoder) {
    const size_t count = film_->shots().size();
    if (index == count) {
        after([encoder, path = path_](const std::stop_token&) { write_atomically(path, {encoder->finish()}); },
              [this] { end({}); });
        return;
    }
    const Shot shot = film_->shots()[index];
    after([encoder, shot, frame = film_->frame(shot.tick)](
              const std::stop_token&) { encoder->add(pixels_of(frame), shot.hundredths); },
          [this, index, encoder] { record(index + 1, encoder); });
    emit progressed(static_cast<int>(index), static_cast<int>(count));
}

} // namespace lw
