#include "app/window/last_owner.h"

#include <gtest/gtest.h>

namespace lw {
namespace {

TEST(LastOwner, FreesAResultAndEachPartOnlyWhenAskedAndUnused) {
    auto sources = std::make_shared<const Sources>();
    auto lowered = std::make_shared<const LoweredResult>(LoweredResult{.sources = sources});
    SharedArray picture = std::make_shared<Array>(Type::floating(32), Shape{{0, 4}});
    auto measured =
        std::make_shared<const MeasuredResult>(MeasuredResult{.lowered = lowered, .outputs = {{"f", picture}}});
    const std::weak_ptr<const void> weak_sources = std::exchange(sources, nullptr);
    const std::weak_ptr<const void> weak_measured = measured;
    const std::weak_ptr<const void> weak_picture = picture;

    LastOwner owner;
    owner.share(std::exchange(lowered, nullptr));
    owner.share(measured);
    owner.share(std::exchange(measured, nullptr));
    EXPECT_FALSE(weak_measured.expired());
    owner.let_go();
    EXPECT_TRUE(weak_measured.expired() && weak_sources.expired());

    picture.reset();
    EXPECT_FALSE(weak_picture.expired());
    owner.let_go();
    EXPECT_TRUE(weak_picture.expired());
}

} // namespace
} // namespace lw
