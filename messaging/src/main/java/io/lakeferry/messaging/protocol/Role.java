package io.lakeferry.messaging.protocol;

import io.lakeferry.messaging.Topic;

public enum Role {
    EXTRACTOR(Topic.EXTRACT_TASKS),
    LOADER(Topic.LOAD_TASKS);

    private final Topic inbox;

    Role(Topic inbox) {
        this.inbox = inbox;
    }

    public Topic inbox() {
        return inbox;
    }
}
