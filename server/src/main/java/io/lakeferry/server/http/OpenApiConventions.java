package io.lakeferry.server.http;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds to the generated description what holds throughout: bearer tokens, problem+json, and enums in small letters. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class OpenApiConventions implements OASFilter {
    private static final String PROBLEM = "ProblemDetails";

    @Override
    public Schema filterSchema(Schema schema) {
        if (schema.getEnumeration() != null) {
            schema.setEnumeration(schema.getEnumeration().stream()
                    .<Object>map(name -> name.toString().toLowerCase(Locale.ROOT))
                    .toList());
        }
        return schema;
    }

    @Override
    public Operation filterOperation(Operation operation) {
        operation
                .getResponses()
                .setDefaultValue(OASFactory.createAPIResponse()
                        .description("The place, cause and remedy of a failure")
                        .content(OASFactory.createContent()
                                .addMediaType(
                                        ProblemDetails.MEDIA_TYPE,
                                        OASFactory.createMediaType()
                                                .schema(OASFactory.createSchema()
                                                        .ref(PROBLEM)))));
        return operation;
    }

    @Override
    public void filterOpenAPI(OpenAPI api) {
        Schema problem = OASFactory.createSchema().addType(Schema.SchemaType.OBJECT);
        for (RecordComponent field : ProblemDetails.class.getRecordComponents()) {
            problem.addProperty(
                    field.getName(),
                    OASFactory.createSchema()
                            .addType(
                                    field.getType() == int.class
                                            ? Schema.SchemaType.INTEGER
                                            : Schema.SchemaType.STRING));
        }
        api.getComponents()
                .addSchema(PROBLEM, problem)
                .addSecurityScheme(
                        "token",
                        OASFactory.createSecurityScheme()
                                .type(SecurityScheme.Type.HTTP)
                                .scheme("bearer"));
        api.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("token"));
    }
}
