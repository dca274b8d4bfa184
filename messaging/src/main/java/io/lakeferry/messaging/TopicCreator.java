package io.lakeferry.messaging;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics that are missing, before any channel starts. */
@Singleton
class TopicCreator {
    void create(
            @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE + 100) StartupEvent event,
            @Identifier("default-kafka-broker") Map<String, Object> client,
            KafkaSettings settings)
            throws InterruptedException {
        if (settings.lane() < 0 || settings.lane() >= settings.lanes()) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "lane " + settings.lane() + " is not one of " + settings.lanes() + " lanes",
                    "Set LAKEFERRY_KAFKA_LANE from 0 to one less than LAKEFERRY_KAFKA_LANES.");
        }
        List<NewTopic> topics = Stream.of(Topic.values())
                .map(topic -> new NewTopic(
                                topic.fullName(settings), Optional.of(topic.partitions(settings)), Optional.empty())
                        .configs(topic.configuration()))
                .toList();
        try (Admin admin = Admin.create(client)) {
            CreateTopicsResult created = admin.createTopics(topics);
            for (NewTopic topic : topics) {
                try {
                    requireNonNull(created.values().get(topic.name())).get();
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof TopicExistsException
                            || e.getCause() instanceof AuthorizationException)) {
                        throw e;
                    }
                    requirePartitions(admin, topic);
                }
            }
        } catch (ExecutionException e) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "cannot set up the topics on " + client.get("bootstrap.servers") + ": " + e.getMessage(),
                    "Check KAFKA_BOOTSTRAP_SERVERS and the other KAFKA_ settings, and that the login may create topics.");
        }
    }

    /** A topic that another service has just created may be unknown to the broker that answers; it is then right. */
    private static void requirePartitions(Admin admin, NewTopic topic) throws InterruptedException, ExecutionException {
        int partitions;
        try {
            partitions = requireNonNull(admin.describeTopics(List.of(topic.name()))
                            .allTopicNames()
                            .get()
                            .get(topic.name()))
                    .partitions()
                    .size();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return;
            }
            throw e;
        }
        if (partitions < topic.numPartitions()) {
            throw ErrorCode.INVALID_SETTING.exception(
                    "the topic " + topic.name() + " has " + partitions + " partitions, not " + topic.numPartitions(),
                    "Add partitions, or lower LAKEFERRY_KAFKA_LANES on every service.");
        }
    }
}
