#pragma once

#include <QWidget>

#include <memory>

namespace lw {

class Playhead;
class Selection;

/// The work, the memory and the misses of a playback so far.
class CountsView : public QWidget {
public:
    explicit CountsView(Selection& selection);
    ~CountsView() override;

    void set_playhead(Playhead& playhead);
    /// All that it shows, a line for each count.
    QString text() const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace lw
