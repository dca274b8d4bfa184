package io.lakeferry.loader;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Load;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Work;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Lease;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Hands each frame to the receiver of its split, which runs on a thread of its own. */
final class Receivers {
    private final Worker worker;
    private final Bus bus;
    private final Shared<Destination> destinations;
    private final Map<Lease, SplitReceiver> running = new ConcurrentHashMap<>();

    Receivers(Worker worker, Bus bus, Shared<Destination> destinations) {
        this.worker = worker;
        this.bus = bus;
        this.destinations = destinations;
    }

    /** Called by one thread, in the order of the topic. A split whose opening was lost runs into its sender's time-out. */
    void accept(Frame frame) {
        SplitReceiver receiver = running.get(frame.lease());
        if (receiver != null) {
            receiver.offer(frame);
        } else if (frame.kind() == Frame.Kind.OPEN) {
            Frame.Opening opening = frame.opening();
            worker.begin(frame.lease()).ifPresent(work -> start(work, opening));
        }
    }

    private void start(Work work, Frame.Opening opening) {
        SplitReceiver receiver = new SplitReceiver(work, opening, bus);
        running.put(work.lease(), receiver);
        worker.execute(() -> {
            try {
                receiver.run(destinations);
            } finally {
                running.remove(work.lease());
                worker.end(work);
            }
        });
    }

    /** Returns once nothing more of the load is being staged here. */
    void stop(Load load) {
        running.values().stream().filter(receiver -> receiver.stages(load)).forEach(SplitReceiver::stop);
    }
}
