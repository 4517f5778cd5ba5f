#include "views/image/image_view.h"

#include "views/common/panes/actions.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"
#include "views/image/controls/buffer_menu.h"
#include "views/image/controls/chip.h"
#include "views/image/controls/footer.h"
#include "views/image/controls/levels_popup.h"
#include "views/image/controls/slice_popup.h"
#include "views/image/data/choices.h"
#include "views/image/image_canvas.h"
#include "views/image/picture_maker.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPointer>
#include <QToolButton>

namespace lw {

using namespace image;

/// Carries the user's choices to the maker, and its pictures to the canvas and the controls around it.
class ImageView::Parts : public QObject {
public:
    explicit Parts(ImageView& view) : view_(view) {
        auto* layout = new QVBoxLayout(&view);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        layout->addWidget(canvas_, 1);
        layout->addWidget(footer_);
        view.setFocusProxy(canvas_);
        add_chips();
        add_actions();

        connect(&maker_, &PictureMaker::made, this, &Parts::show_pictures);
        connect(&maker_, &PictureMaker::ran_out_of_memory, this,
                [this] { show_nothing("There is not enough memory to draw this buffer."); });
        connect(canvas_, &ImageCanvas::view_changed, this, &Parts::show_probe);
        connect(canvas_, &ImageCanvas::side_clicked, this, &Parts::activate);
        connect(footer_->legend(), &Legend::clicked, this, &Parts::open_levels);
        clear();
    }

    void set_result(const MeasuredResult& result) {
        choices_.set_buffers(result.inputs, result.outputs);
        if (canvas_->pictures().empty() && choices_.shown()) {
            canvas_->set_message("Drawing…");
        }
        refresh();
    }

    void clear() {
        choices_ = Choices();
        stage_notes_.clear();
        left_is_active_ = false;
        maker_.ask({});
        show_nothing("The picture appears once the pipeline has run.");
        canvas_->fit();
    }

    /// A pane that is out of sight takes no time from the measurements.
    void refresh() {
        if (view_.isVisible()) {
            maker_.ask(choices_.wishes());
        }
        if (const std::string stage = choices_.awaited_stage(); !stage.empty()) {
            show_nothing(why_awaited(stage));
        }
        if (std::exchange(wanted_stages_, choices_.wanted_stages()) != choices_.wanted_stages()) {
            emit view_.wanted_stages_changed();
        }
    }

    Choices& choices() { return choices_; }

    void set_stages_blocked(bool blocked) {
        stages_blocked_ = blocked;
        refresh();
    }

    void set_stage_image(const std::string& stage, const StageImageResult& result) {
        StageNote& note = stage_notes_[stage] = {};
        if (result.values.empty()) {
            note.problem = QString::fromStdString(fmt::format("There is no picture of {}: {}.", stage, result.problem));
        } else if (result.values.front().array->shape() != result.needed) {
            note.part = QString::fromStdString(fmt::format("part of {}", to_string(result.needed)));
        }
        choices_.set_stage_values(stage, result.values);
        refresh();
    }

    QStringList captions() const {
        QStringList names;
        for (const auto& picture : canvas_->pictures()) {
            names.append(QString::fromStdString(picture->name));
        }
        return names.isEmpty() ? QStringList{canvas_->message()} : names;
    }

    QWidget* tools() {
        if (!tools_) {
            make_tools();
        }
        return tools_;
    }

private:
    /// What there is to say of a stage's values: why there are none, or that they are not all.
    struct StageNote {
        QString problem;
        QString part;
    };

    struct SideChips {
        Chip* name = nullptr;
        std::array<Chip*, marks.size()> marked{};
    };

    void add_chips() {
        auto* top = new QHBoxLayout;
        for (size_t corner = 0; corner < chips_.size(); ++corner) {
            auto* column = new QVBoxLayout;
            column->setSpacing(4);
            const Qt::Alignment side = corner == 0 ? Qt::AlignLeft : Qt::AlignRight;
            SideChips& chips = chips_[corner];
            chips.name = new Chip(corner == 0 ? "The buffer to compare with" : "The buffer to show (B)", canvas_);
            chips.name->setObjectName(corner == 0 ? "compared" : "shown");
            connect(chips.name, &Chip::clicked, this, [this, corner] { open_buffers(corner == 0); });
            column->addWidget(chips.name, 0, side);
            for (size_t mark = 0; mark < marks.size(); ++mark) {
                Chip* chip = chips.marked[mark] = new Chip("Go to the first one", canvas_);
                connect(chip, &Chip::clicked, this, [this, corner, mark] { go_to_mark(corner, mark); });
                column->addWidget(chip, 0, side);
            }
            column->addStretch();
            top->addLayout(column);
        }
        slice_ = new Chip("The channel or slice to show (S, Page Up, Page Down)", canvas_);
        slice_->setObjectName("slice");
        connect(slice_, &Chip::clicked, this, &Parts::open_slice);

        auto* layout = new QVBoxLayout(canvas_);
        layout->setContentsMargins(QMargins() + metrics::gap);
        layout->addLayout(top, 1);
        layout->addWidget(slice_, 0, Qt::AlignLeft);
    }

    void add_separator() {
        auto* separator = new QAction(&view_);
        separator->setSeparator(true);
        view_.addAction(separator);
    }

    void add_actions() {
        view_.setContextMenuPolicy(Qt::ActionsContextMenu);
        fit_ = add_view_action(view_, "Fit", {Qt::Key_F, Qt::Key_0}, [this] { canvas_->fit(); });
        fit_->setIcon(icon("aspect-ratio"));
        zooms_ = {
            add_view_action(view_, "Actual size", {Qt::Key_1}, [this] { canvas_->set_magnification(1); }),
            add_view_action(view_, "Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this] { canvas_->zoom_step(true); }),
            add_view_action(view_, "Zoom out", {Qt::Key_Minus}, [this] { canvas_->zoom_step(false); })};
        add_separator();
        add_view_action(view_, "Next buffer", {Qt::Key_B}, [this] { show_next_buffer(); });
        compare_ = add_view_action(view_, "Compare", {Qt::Key_C}, [this] {
            choices_.set_comparing(!choices_.compared());
            refresh();
        });
        compare_->setCheckable(true);
        compare_->setIcon(icon("layout-split"));
        for_two_ = {
            add_view_action(view_, "Divider left", {Qt::Key_BracketLeft}, [this] { canvas_->move_divider(-0.125); }),
            add_view_action(view_, "Divider right", {Qt::Key_BracketRight}, [this] { canvas_->move_divider(0.125); })};
        for (QAction* action : {fit_, compare_}) {
            action->setIconVisibleInMenu(false);
        }
        add_separator();
        for_slices_ = {add_view_action(view_, "Channel or slice…", {Qt::Key_S}, [this] { open_slice(); }),
                       add_view_action(view_, "Next slice", {Qt::Key_PageDown}, [this] { step_slice(true); }),
                       add_view_action(view_, "Previous slice", {Qt::Key_PageUp}, [this] { step_slice(false); })};
        add_view_action(view_, "Black and white points…", {Qt::Key_L}, [this] { open_levels(); });
    }

    void make_tools() {
        tools_ = new QWidget(&view_);
        auto* row = new QHBoxLayout(tools_);
        row->setContentsMargins({});
        row->setSpacing(2);
        zoom_ = new QToolButton;
        zoom_->setProperty("role", "segment");
        zoom_->setToolTip("Zoom");
        zoom_->setFixedHeight(metrics::control);
        zoom_->setPopupMode(QToolButton::InstantPopup);
        zoom_->addAction(fit_);
        zoom_->addActions(zooms_);
        row->addWidget(zoom_);
        for (QAction* action : {fit_, compare_}) {
            QToolButton* button = make_icon_button({}, action->text());
            button->setDefaultAction(action);
            row->addWidget(button);
        }
        show_probe();
    }

    /// The side that the slice and the legend speak of.
    size_t active_side() const { return canvas_->pictures().size() == 2 && !left_is_active_ ? 1 : 0; }
    const Picture* active() const {
        return canvas_->pictures().empty() ? nullptr : canvas_->pictures()[active_side()].get();
    }

    /// A lone picture has its name on the right.
    const Picture* picture_in(size_t corner) const {
        const Pictures& pictures = canvas_->pictures();
        return pictures.size() + corner < 2 ? nullptr : pictures[pictures.size() + corner - 2].get();
    }

    QString why_awaited(const std::string& stage) {
        if (const QString problem = stage_notes_[stage].problem; !problem.isEmpty()) {
            return problem;
        }
        return QString(stages_blocked_ ? "The picture of %1 appears once the pipeline runs." : "Computing %1…")
            .arg(QString::fromStdString(stage));
    }

    /// An awaited stage has its name there too, which leads back to the other buffers.
    QString caption_in(size_t corner) const {
        const Picture* picture = picture_in(corner);
        if (!picture) {
            return corner == 1 ? QString::fromStdString(choices_.awaited_stage()) : QString();
        }
        const QString name = QString::fromStdString(picture->name);
        const auto note = stage_notes_.find(choices_.stage_of(picture->name));
        return note == stage_notes_.end() || note->second.part.isEmpty() ? name : name + ", " + note->second.part;
    }

    void activate(size_t side) {
        left_is_active_ = canvas_->pictures().size() == 2 && side == 0;
        show_controls();
    }

    void show_nothing(const QString& why) {
        canvas_->set_message(why);
        show_pictures({});
    }

    void show_pictures(const Pictures& pictures) {
        canvas_->set_pictures(pictures);
        show_controls();
        if (levels_ && active()) {
            levels_->show_levels_of(*active());
        }
    }

    void show_controls() {
        const bool two = canvas_->pictures().size() == 2;
        for (size_t corner = 0; corner < chips_.size(); ++corner) {
            const Picture* picture = picture_in(corner);
            chips_[corner].name->set_label(caption_in(corner));
            chips_[corner].name->set_highlighted(two && picture == active());
            for (size_t mark = 0; mark < marks.size(); ++mark) {
                const int64_t count = picture ? picture->statistics.marked[mark].count : 0;
                chips_[corner].marked[mark]->set_label(
                    count > 0 ? QString("%1 ×%2").arg(marks[mark].name, format_count(count)) : QString(),
                    marks[mark].colour);
            }
        }
        const QString slice = active() ? describe(active()->plane.slice, active()->plane.array->shape()) : QString();
        slice_->set_label(slice);

        for (QAction* action : view_.actions()) {
            action->setEnabled(active() && (two || !for_two_.contains(action)) &&
                               (!slice.isEmpty() || !for_slices_.contains(action)));
        }
        compare_->setChecked(two);
        compare_->setEnabled(std::ranges::any_of(
            choices_.buffers(), [&](const NamedArray& buffer) { return choices_.can_compare_with(buffer); }));
        show_probe();
    }

    void show_probe() {
        if (const auto probe = canvas_->probe()) {
            footer_->show_element(*canvas_->pictures()[probe->side], probe->column, probe->row);
        } else {
            footer_->show_buffer(active());
        }
        if (zoom_) {
            zoom_->setVisible(active());
            const double percent = 100 * canvas_->magnification();
            zoom_->setText(format_number(percent, 2) + "%");
        }
    }

    void go_to_mark(size_t corner, size_t mark) {
        const Statistics::Marked first = picture_in(corner)->statistics.marked[mark];
        canvas_->go_to({canvas_->pictures().size() + corner - 2, first.column, first.row});
    }

    void show_next_buffer() {
        if (const NamedArray* shown = choices_.shown()) {
            const std::vector<NamedArray>& buffers = choices_.buffers();
            choices_.show(buffers[(shown - buffers.data() + 1) % buffers.size()].name);
            refresh();
        }
    }

    void step_slice(bool forward) {
        // From what was last asked for, since the picture may lag behind a key that is held.
        for (const Wish& wish : choices_.wishes()) {
            if (wish.name == active()->name) {
                choices_.set_slice(wish.name, step(wish.plane.slice, wish.plane.array->shape(), forward));
            }
        }
        refresh();
    }

    void open_buffers(bool left) {
        activate(left ? 0 : 1);
        auto* menu = new QMenu(&view_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        add_buffer_actions(*menu, choices_, left, [this, left](const std::string& name) {
            left ? choices_.compare_with(name) : choices_.show(name);
            refresh();
        });
        if (compare_->isEnabled()) {
            menu->addSeparator();
            menu->addAction(compare_);
        }
        const Chip* chip = chips_[left ? 0 : 1].name;
        menu->popup(chip->mapToGlobal(QPoint(left ? 0 : chip->width() - menu->sizeHint().width(), chip->height() + 4)));
    }

    void open_slice() {
        const auto choose = [this, name = active()->name](const Slice& slice) {
            choices_.set_slice(name, slice);
            refresh();
        };
        const Plane plane = active()->plane;
        const auto open_all = [this, plane, choose] {
            (new SlicePopup(plane, choose, &view_))->open_at(*slice_, Qt::AlignLeft);
        };
        if (plane.array->dimensions() != 3 || colour_dimension(plane.slice, plane.array->shape()) < 0) {
            open_all();
            return;
        }
        auto* menu = new QMenu(&view_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        add_channel_actions(*menu, plane, choose);
        menu->addSeparator();
        menu->addAction("Other axes…", this, open_all);
        menu->popup(slice_->mapToGlobal(QPoint(0, slice_->height() + 4)));
    }

    void open_levels() {
        const auto choose = [this, name = active()->name](const LevelChoice& choice) {
            choices_.set_levels(name, choice);
            refresh();
        };
        levels_ = new LevelsPopup(*active(), choose, &view_);
        levels_->open_at(*footer_->legend(), Qt::AlignRight);
    }

    ImageView& view_;
    Choices choices_;
    std::vector<std::string> wanted_stages_;
    std::map<std::string, StageNote> stage_notes_;
    bool stages_blocked_ = false;
    PictureMaker maker_;
    bool left_is_active_ = false;

    ImageCanvas* canvas_ = new ImageCanvas;
    Footer* footer_ = new Footer;
    std::array<SideChips, 2> chips_;
    Chip* slice_ = nullptr;
    QPointer<LevelsPopup> levels_;
    QPointer<QWidget> tools_;
    QPointer<QToolButton> zoom_;

    QAction* fit_ = nullptr;
    QAction* compare_ = nullptr;
    QList<QAction*> zooms_;
    QList<QAction*> for_two_;
    QList<QAction*> for_slices_;
};

ImageView::ImageView(QWidget* parent) : QWidget(parent), parts_(std::make_unique<Parts>(*this)) {}

ImageView::~ImageView() = default;

void ImageView::set_result(const MeasuredResult& result) {
    parts_->set_result(result);
}

void ImageView::clear() {
    parts_->clear();
}

QWidget* ImageView::tools() {
    return parts_->tools();
}

void ImageView::set_stages(std::vector<std::string> names) {
    parts_->choices().set_stages(std::move(names));
    parts_->refresh();
}

void ImageView::show_buffer(const std::string& name) {
    parts_->choices().show(name);
    parts_->refresh();
}

std::vector<std::string> ImageView::wanted_stages() const {
    return parts_->choices().wanted_stages();
}

void ImageView::set_stage_image(const std::string& stage, const StageImageResult& result) {
    parts_->set_stage_image(stage, result);
}

void ImageView::set_stages_blocked(bool blocked) {
    parts_->set_stages_blocked(blocked);
}

QStringList ImageView::captions() const {
    return parts_->captions();
}

void ImageView::showEvent(QShowEvent*) {
    parts_->refresh();
}

} // namespace lw
