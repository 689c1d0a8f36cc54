#pragma once

#include "views/scene/scene.h"

#include <QPaintDevice>

#include <memory>

namespace coalescope {

/// A paint device that keeps what a chart paints on it as the shapes of a scene.
class SceneRecorder : public QPaintDevice {
public:
    explicit SceneRecorder(const QSize& size);
    ~SceneRecorder() override;

    Scene takeScene();
    QPaintEngine* paintEngine() const override;

protected:
    int metric(PaintDeviceMetric which) const override;

private:
    class Engine;

    QSize m_size;
    std::unique_ptr<Engine> m_engine;
};

} // namespace coalescope
