#include "tests/gui/gui_test.h"

#include "views/common/style/theme.h"
#include "views/editor/code_edit.h"

#include <QAbstractButton>
#include <QApplication>
#include <QTimer>
#include <QtTest/qtest_widgets.h>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

void PrintTo(const QString& text, std::ostream* out) {
    *out << testing::PrintToString(text.toStdString());
}

namespace lw {
namespace {

class ApplicationEnvironment : public testing::Environment {
public:
    void SetUp() override {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        application_ = std::make_unique<QApplication>(argument_count_, arguments_.data());
    }
    void TearDown() override { application_.reset(); }

private:
    std::string name_ = "gui_tests";
    int argument_count_ = 1;
    std::array<char*, 2> arguments_{name_.data(), nullptr};
    std::unique_ptr<QApplication> application_;
};

[[maybe_unused]] const auto* const environment = testing::AddGlobalTestEnvironment(new ApplicationEnvironment);

int position_of(const CodeEdit& code, const QString& words) {
    const qsizetype position = code.text().indexOf(words);
    if (position < 0) {
        throw std::invalid_argument("the text has no '" + words.toStdString() + "'");
    }
    return static_cast<int>(position);
}

} // namespace

GuiTest::GuiTest() {
    qputenv("XDG_CACHE_HOME", path_of("cache").toUtf8());
    qputenv("XDG_STATE_HOME", path_of("state").toUtf8());
    qputenv("XDG_DATA_HOME", path_of("data").toUtf8());
    qunsetenv("HL_TARGET");
    apply_theme(ThemeKind::Dark);
}

QString GuiTest::write_file(const QString& name, const QByteArray& bytes) const {
    QFile file(path_of(name));
    EXPECT_TRUE(file.open(QFile::WriteOnly));
    file.write(bytes);
    return file.fileName();
}

QByteArray GuiTest::read_file(const QString& name) const {
    QFile file(path_of(name));
    EXPECT_TRUE(file.open(QFile::ReadOnly));
    return file.readAll();
}

bool wait_until(const std::function<bool()>& condition) {
    constexpr int patience_ms = 60'000;
    return QTest::qWaitFor(condition, patience_ms);
}

void show_and_activate(QWidget& widget) {
    widget.show();
    widget.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&widget));
}

void press(const QString& keys) {
    QTest::keySequence(QApplication::focusWidget(), QKeySequence(keys));
}

void type(const QString& text) {
    for (const QChar c : text) {
        if (c == '\n') {
            press("Return");
        } else {
            QTest::keyClick(QApplication::focusWidget(), c.toLatin1());
        }
    }
}

void type_over(CodeEdit& code, const QString& words, const QString& text) {
    const int position = position_of(code, words);
    code.setFocus();
    code.go_to({position, position + static_cast<int>(words.size())});
    type(text);
}

void click_on(CodeEdit& code, const QString& words) {
    const int middle = position_of(code, words) + static_cast<int>(words.size()) / 2;
    code.go_to({middle, middle});
    QTest::mouseClick(code.viewport(), Qt::LeftButton, {}, code.cursorRect().center());
}

QStringList answering(QList<QMessageBox::StandardButton> buttons, const std::function<void()>& act) {
    QWidget* window = QApplication::activeWindow();
    QStringList asked;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            asked << box->text();
            if (QAbstractButton* button = buttons.empty() ? nullptr : box->button(buttons.takeFirst())) {
                button->click();
            } else {
                ADD_FAILURE() << "an unexpected message: " << box->text().toStdString();
                box->reject();
            }
        }
    });
    poll.start(1);
    act();
    if (window && window->isVisible()) {
        show_and_activate(*window);
    }
    return asked;
}

} // namespace lw
