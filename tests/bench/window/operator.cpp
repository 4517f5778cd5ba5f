#include "tests/bench/window/operator.h"

#include "app/window/workbench.h"
#include "views/editor/code_edit.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QtTest/qtestkeyboard.h>

namespace lw::bench {
namespace {

constexpr int patience_ms = 180'000;
/// Eleven keys a second, which is too fast for the window to send a text between two.
constexpr int key_gap_ms = 90;

} // namespace

double steady_ms() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Operator::Operator(MainWindow& window) : window_(window) {
    const LiveLink* link = &window.link();
    connect(&window.workbench().code(), &CodeEdit::edited, this, [this] { is_sent_ = false; });
    connect(link, &LiveLink::submitted, this, &Operator::forget_revision);
    connect(link, &LiveLink::measured, this, [this](const auto& result) { measured_ = result; });
    connect(link, &LiveLink::verified, this, [this] { is_verified_ = true; });
    connect(link, &LiveLink::failed, this, [this](const auto& result) {
        failure_ = first_error(*result);
        failures_++;
    });
}

void Operator::forget_revision() {
    measured_.reset();
    failure_.clear();
    is_verified_ = false;
    is_sent_ = true;
}

void Operator::rest(int ms) {
    QEventLoop loop;
    QTimer::singleShot(ms, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void Operator::await(const char* what, const std::function<bool()>& has_come) {
    QTimer patience;
    patience.setSingleShot(true);
    patience.start(patience_ms);
    while (!is_sent_ || !has_come()) {
        if (is_sent_ && !failure_.empty()) {
            throw std::runtime_error(fmt::format("{} did not come, but an error: {}", what, failure_));
        }
        if (!patience.isActive()) {
            throw std::runtime_error(fmt::format("{} did not come in time", what));
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void Operator::await_figure() {
    await("a time", [this] { return measured_ != nullptr; });
}

void Operator::await_verdict() {
    await("a verdict", [this] { return is_verified_; });
    await("advice", [this] { return window_.workbench().is_fresh(PaneKind::Advice); });
    rest(100);
}

void Operator::await_outcome() {
    await("a time or an error", [this] { return measured_ || !failure_.empty(); });
}

void Operator::select(const QString& words) {
    CodeEdit& code = window_.workbench().code();
    const auto position = static_cast<int>(code.text().indexOf(words));
    if (position < 0) {
        throw std::runtime_error(fmt::format("the text has no '{}'", words.toStdString()));
    }
    code.setFocus();
    code.go_to({position, position + static_cast<int>(words.size())});
    rest(key_gap_ms);
}

void Operator::type(const QString& text) {
    for (const QChar letter : text) {
        QTest::keyClick(window_.windowHandle(), letter.toLatin1());
        rest(key_gap_ms);
    }
}

void Operator::press(Qt::Key key) {
    QTest::keyClick(window_.windowHandle(), key);
    rest(key_gap_ms);
}

} // namespace lw::bench
