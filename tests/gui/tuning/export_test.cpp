#include "tests/gui/window_test.h"

#include "app/window/export/report_exporter.h"
#include "engine/analysis/figures.h"

#include <QFile>
#include <gmock/gmock.h>

namespace lw {
namespace {

class ExportFromWindow : public WindowTest {
protected:
    void SetUp() override {
        start("ramp.cpp",
              "Var x(\"x\"), y(\"y\"); Func ramp(\"ramp\"); ramp(x, y) = sqrt(x + y); ramp.realize({64, 64});");
        exporter_ = new ReportExporter(window->link(), window.get());
    }

    /// Gives what went wrong.
    QString export_to(const QString& name) {
        std::optional<QString> outcome;
        exporter_->start(path_of(name), [&](const QString& fault) { outcome = fault; });
        EXPECT_TRUE(wait_until([&] { return outcome.has_value(); }));
        exporter_->cancel();
        return outcome.value_or("it did not end");
    }

    ReportExporter* exporter_ = nullptr;
};

TEST_F(ExportFromWindow, WaitsForTheSettledTimeAndReportsThatVeryFigure) {
    window->submit();
    EXPECT_EQ(export_to("ramp.html"), "");
    ASSERT_TRUE(measured->settled);
    const QByteArray html = read_file("ramp.html");
    EXPECT_TRUE(html.contains(QByteArray::fromStdString(time_text(measured->run_ms))));
    EXPECT_TRUE(html.contains("<section id=\"Asm\">"));
    EXPECT_THAT(export_to("absent/ramp.html").toStdString(), testing::HasSubstr("absent"));
}

TEST_F(ExportFromWindow, WritesNothingForBrokenText) {
    type_over(code(), "sqrt", "sqr");
    EXPECT_FALSE(settle());
    EXPECT_THAT(export_to("ramp.html").toStdString(), testing::HasSubstr("sqr"));
    EXPECT_FALSE(QFile::exists(path_of("ramp.html")));
}

} // namespace
} // namespace lw
