#pragma once

#include "engine/export/code/code_export.h"

#include <QWidget>

#include <array>

class QStackedWidget;
class QToolButton;

namespace lw {

class ListingView;
class Pane;
class Segments;
class Selection;

/// The source that an export would write, under a bar that chooses its language. The bar stays while the rest has only
/// a message, so that there is a way out of a language that the document lacks.
class ExportedView : public QWidget {
    Q_OBJECT

public:
    enum class Part : uint8_t { Kernels, Host };
    static constexpr std::array parts{Part::Kernels, Part::Host};
    static constexpr std::array formats{CodeFormat::C, CodeFormat::Cpp, CodeFormat::Cuda, CodeFormat::Hip,
                                        CodeFormat::OpenCl};

    explicit ExportedView(Selection& selection);

    CodeFormat format() const;
    /// It sends no signal.
    void set_format(CodeFormat format);
    /// The one in front, which for C and C++ is the host's.
    Part part() const;
    /// Each part keeps its own folds and scrolling.
    Pane& pane(Part part) const { return *panes_.at(static_cast<size_t>(part)); }
    ListingView& listing_view(Part part) const;

    Segments& format_choice() const { return *formats_; }
    Segments& part_choice() const { return *parts_; }

signals:
    void format_chosen();
    void export_wanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool has_parts() const;
    void show_part();

    Segments* formats_;
    Segments* parts_;
    QStackedWidget* stack_;
    std::array<Pane*, 2> panes_{};
};

} // namespace lw
