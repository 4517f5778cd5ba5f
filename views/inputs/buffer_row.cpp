#include "views/inputs/buffer_row.h"

#include "engine/live/bindings/input_store.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/inputs/data_maker.h"
#include "views/inputs/thumbnail.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPainter>
#include <QPushButton>

namespace lw::inputs {

/// Shows the source of a buffer, in a dashed box that says that files can be dropped on it.
class SourceCard : public QWidget {
public:
    static constexpr QSize thumbnail_size{28, 20};

    SourceCard() { setMinimumSize(96, metrics::control); }

    QImage thumbnail;
    QString title;
    QString size;
    bool takes_drop = false;

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter.setPen(takes_drop ? QPen(theme().accent) : QPen(theme().edge, 1, Qt::DashLine));
        painter.setBrush(takes_drop ? theme().selection : theme().pane);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), metrics::radius, metrics::radius);

        const QRect picture(QPoint(3, (height() - thumbnail_size.height()) / 2), thumbnail_size);
        if (thumbnail.isNull()) {
            paint_icon(painter, QRect(picture.center() - QPoint(6, 6), QSize(14, 14)), "image", theme().muted);
        } else {
            painter.drawImage(picture, thumbnail);
        }
        QRect words(QPoint(picture.right() + metrics::gap, 0), QPoint(width() - metrics::gap, height() - 1));
        const auto write = [&](const QString& text, const QFont& font, const QColor& colour, Qt::Alignment side) {
            painter.setFont(font);
            painter.setPen(colour);
            painter.drawText(words, int(side | Qt::AlignVCenter), text);
            words.setLeft(words.left() + painter.fontMetrics().horizontalAdvance(text) + metrics::gap);
        };
        const auto if_it_fits = [&](const QString& text) {
            return QFontMetrics(ui_font(11)).horizontalAdvance(text) <= words.width() ? text : QString();
        };
        write(QFontMetrics(ui_font()).elidedText(title, Qt::ElideMiddle, words.width()), ui_font(), theme().text,
              Qt::AlignLeft);
        write(if_it_fits(size), ui_font(11), theme().faint, Qt::AlignLeft);
        write(if_it_fits("Drop a file here"), ui_font(11), takes_drop ? theme().accent : theme().faint, Qt::AlignRight);
    }
};

namespace {

/// Source files are left to the window, which opens them.
QString dropped_data_file(const QMimeData& data) {
    const QString path = data.urls().value(0).toLocalFile();
    static const QStringList source_suffixes{"cpp", "cc", "cxx", "h", "hpp"};
    return source_suffixes.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive) ? QString() : path;
}

bool names_a_file(const QString& binding) {
    return names_a_data_file(binding.toStdString());
}

QString title_of_binding(const QString& binding) {
    const QStringList parts = binding.split(':');
    if (names_a_file(binding)) {
        return QFileInfo(binding).fileName();
    }
    if (parts[0] == "values") {
        return parts[1].split('/').join("  /  ").replace(',', ' ');
    }
    return parts[0] == "picture" ? "Test picture" : ("Noise " + parts.value(2).replace("..", " to ")).trimmed();
}

} // namespace

BufferRow::BufferRow(const QString& name) : Row(name, "Back to the default data"), card_(new SourceCard) {
    setAcceptDrops(true);
    auto* pick = new QPushButton("Choose file…", this);
    pick->setAccessibleName("Choose a file for " + name);
    pick->setFixedWidth(104);
    connect(pick, &QPushButton::clicked, this, &BufferRow::pick_file);
    auto* make = new QPushButton("Make…");
    make->setObjectName("make");
    make->setAccessibleName("Make data for " + name);
    make->setToolTip("Noise in a range, typed values, or the test picture at a size");
    connect(make, &QPushButton::clicked, this, &BufferRow::make_data);
    controls().addWidget(card_, 1);
    controls().addWidget(make);
    controls().addWidget(pick);
}

void BufferRow::set(const Parameters::Buffer& buffer) {
    buffer_ = buffer;
    set_type(QString::fromStdString(short_name(buffer.type)));
    card_->size = buffer.shape.empty() ? QString() : QString::fromStdString(to_string(buffer.shape));
    unbound_title_ = !buffer.preset.empty()   ? QString("The Buffer ‘%1’").arg(QString::fromStdString(buffer.preset))
                     : buffer.dimensions >= 2 ? "Test picture"
                     : buffer.dimensions == 1 ? "Test signal"
                                              : "Test value";
    follow(QString::fromStdString(buffer.binding), {});
}

void BufferRow::set_array(const SharedArray& array) {
    if (thumbnail_of_.lock() != array) {
        thumbnail_of_ = array;
        card_->thumbnail = make_thumbnail(*array, SourceCard::thumbnail_size * 2);
        card_->update();
    }
}

void BufferRow::show_value(const QString& value) {
    if (value != binding_) {
        binding_ = value;
        card_->thumbnail = QImage();
        thumbnail_of_.reset();
    }
    card_->title = value.isEmpty() ? unbound_title_ : title_of_binding(value);
    card_->setAccessibleName(card_->title);
    card_->setToolTip(value.isEmpty() ? QString() : plain_tooltip(value));
    card_->update();
}

void BufferRow::pick_file() {
    auto* dialog = new QFileDialog(this, "Choose a file for " + name(), names_a_file(binding_) ? binding_ : QString(),
                                   "Pictures and arrays (*.png *.jpg *.jpeg *.npy);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &BufferRow::choose);
    dialog->open();
}

void BufferRow::make_data() {
    buffer_.binding = binding_.toStdString();
    auto* maker = new DataMaker(buffer_, this);
    maker->setAttribute(Qt::WA_DeleteOnClose);
    connect(maker, &QDialog::accepted, this, [this, maker] { choose(maker->binding()); });
    maker->open();
}

void BufferRow::dragEnterEvent(QDragEnterEvent* event) {
    card_->takes_drop = !dropped_data_file(*event->mimeData()).isEmpty();
    card_->update();
    event->setAccepted(card_->takes_drop);
}

void BufferRow::dragLeaveEvent(QDragLeaveEvent*) {
    card_->takes_drop = false;
    card_->update();
}

void BufferRow::dropEvent(QDropEvent* event) {
    card_->takes_drop = false;
    // A file manager would delete the file after a move.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    choose(dropped_data_file(*event->mimeData()));
}

} // namespace lw::inputs
