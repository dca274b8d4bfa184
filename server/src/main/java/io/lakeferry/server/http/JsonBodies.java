package io.lakeferry.server.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.value.ValueText;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.stream.Stream;

/** Reads and writes records in the JSON of the events and of the command line. */
@Provider
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
public class JsonBodies implements MessageBodyReader<Record>, MessageBodyWriter<Record> {
    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return type.isRecord();
    }

    /** The parser's own message is left out: it may quote a password. */
    @Override
    public Record readFrom(
            Class<Record> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, String> headers,
            InputStream body) {
        String cause = "the body is not a JSON object";
        try {
            Record value = Json.parseStrictly(body.readAllBytes(), type);
            if (value != null) {
                return value;
            }
        } catch (UnrecognizedPropertyException e) {
            cause = "unknown field '" + ValueText.shown(e.getPropertyName()) + "'";
        } catch (IOException e) {
            if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
                cause = "the value of '" + mapping.getPath().get(0).getFieldName() + "' is not valid";
            }
        }
        throw ErrorCode.INVALID_COMMAND.exception(
                cause,
                "Its fields are "
                        + Stream.of(type.getRecordComponents())
                                .map(RecordComponent::getName)
                                .collect(joining(", ")) + "; see /api/openapi.");
    }

    @Override
    public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return type.isRecord();
    }

    @Override
    public void writeTo(
            Record value,
            Class<?> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, Object> headers,
            OutputStream body)
            throws IOException {
        body.write(Json.toBytes(value));
    }
}
