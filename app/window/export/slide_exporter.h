#pragma once

#include "app/slides/film.h"
#include "app/window/legwork.h"
#include "engine/export/slides/slides.h"

namespace lw {

/// What the window shows, for an export to show too.
struct SlideSubject {
    /// The overlay, the cache, the slices and the runners. If it has no runners, they are made from the next two.
    PlayState state;
    Request request;
    PlaybackOptions options;
    /// Whose nest and graph are drawn. Null for those of the playback.
    std::shared_ptr<const LoweredResult> version;
};

/// Writes a GIF or the SVG drawings. Only the drawing of each frame is left to the window's thread.
class SlideExporter : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void start_gif(SlideSubject subject, const QString& path, const FilmOptions& options);
    /// `stem` is the path before `.nest.svg`.
    void start_svg(SlideSubject subject, const QString& stem);
    /// Nothing more is written, and no signal follows.
    void cancel();

signals:
    void progressed(int frames, int all_frames);
    /// With what went wrong, or an empty string.
    void ended(const QString& fault);

private:
    using Task = std::function<void(const std::stop_token&)>;

    /// Runs `task` on another thread, and unless that fails, `next` on this one.
    void after(Task task, std::function<void()> next);
    void with_runners(SlideSubject subject, const std::function<void(const SlideSubject&)>& next);
    void sample(size_t index, const std::shared_ptr<PaletteChooser>& chooser);
    void record(size_t index, const std::shared_ptr<GifEncoder>& encoder);
    void end(const QString& fault);

    std::unique_ptr<Film> film_;
    std::string path_;
    Legwork legwork_;
};

} // namespace lw
