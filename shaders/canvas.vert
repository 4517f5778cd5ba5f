#version 450

layout(push_constant) uniform Target {
    vec2 size; // in pixels
} target;

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texture_position;
layout(location = 2) in vec4 colour;

layout(location = 0) out vec2 fragment_texture_position;
layout(location = 1) out vec4 fragment_colour;

void main() {
    fragment_texture_position = texture_position;
    fragment_colour = colour;
    gl_Position = vec4(2.0 * position / target.size - 1.0, 0.0, 1.0);
}
