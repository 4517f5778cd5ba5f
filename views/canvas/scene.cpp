#include "views/canvas/scene.h"

#include <QtMath>

namespace lw {

Scene::Scene() : context_(ImGui::CreateContext()) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;

    // ImGui's font texture also holds what it draws plain shapes and smooth lines with.
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    shapes_ = make_texture(QImage(pixels, width, height, Texture::format).copy(), true);
    io.Fonts->SetTexID(shapes_.get());
}

Scene::~Scene() {
    ImGui::DestroyContext(context_);
}

QImage Scene::render(QSize size, double scale, const QColor& background, const std::function<void(Drawing&)>& draw,
                     const std::function<QImage(const CanvasFrame&)>& renderer, double magnification) {
    const QSize pixels = QSize(qCeil(size.width() * scale), qCeil(size.height() * scale)).expandedTo({1, 1});
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().DisplaySize = ImVec2(float(pixels.width()), float(pixels.height()));
    atlas_.set_scale(scale * magnification);

    ImGui::NewFrame();
    Drawing drawing(*ImGui::GetBackgroundDrawList(), atlas_, scale * magnification);
    draw(drawing);
    ImGui::Render();

    const ImDrawData& data = *ImGui::GetDrawData();
    QImage picture = renderer({{data.CmdLists, size_t(data.CmdListsCount)}, pixels, background.rgb()});
    picture.setDevicePixelRatio(scale);
    return picture;
}

} // namespace lw
